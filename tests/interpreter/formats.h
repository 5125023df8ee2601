// Insertions with a format, such as `{price:>8.2}`, and the text of floats.
#pragma once

#include "support/common.h"

namespace glen::interpreter {

/// The library's `Format`.
struct Format {
  std::string fill;
  size_t width = 0;
  std::optional<size_t> precision;
  /// Zero where none is written.
  char alignment = 0;
  char notation = 0;
  bool showsPlus = false;
  bool padsWithZeros = false;
};

/// The fewest digits that read back as `value`, with an exponent only if it is far from 1.
std::string shortestText(float value);
std::string shortestText(double value);

std::string formatString(StringRef text, const Format& format);
std::string formatInteger(uint64_t magnitude, bool isNegative, const Format& format);
/// With `isSingle`, the value is exactly that of an `f32`.
std::string formatFloat(double value, bool isSingle, const Format& format);

} // namespace glen::interpreter
