// What follows the `:` in an insertion: `[[fill]<>^][+][0][width][.precision][x X b o e]`.
#pragma once

#include "support/common.h"

namespace glen::syntax {

struct FormatSpec {
  /// Stands in the text for an insertion, which gives a width or a precision.
  static constexpr char Inserted = '{';

  struct Count {
    bool isInserted = false;
    int32_t value = 0;
  };

  /// One character, in UTF-8.
  StringRef fill = " ";
  /// `<`, `>` or `^`, or zero if none is written.
  char alignment = 0;
  bool showsPlus = false;
  bool padsWithZeros = false;
  std::optional<Count> width;
  std::optional<Count> precision;
  /// `x`, `X`, `b`, `o` or `e`, or zero if none is written.
  char notation = 0;
};

/// Gives nothing if `text` is malformed.
std::optional<FormatSpec> parseFormatSpec(StringRef text);

} // namespace glen::syntax
