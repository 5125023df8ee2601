// Making and reading the strings of Glen programs.
#pragma once

#include "runtime/abi.h"

#include <span>
#include <string_view>

namespace glen::runtime {

inline constexpr size_t LongestString = INT32_MAX;

inline char* bytesOf(abi::ArrayHeader* buffer) { return reinterpret_cast<char*>(buffer + 1); }

inline std::string_view viewOf(abi::Str text) {
  return {bytesOf(text.buffer) + text.offset, static_cast<size_t>(text.length)};
}

/// A constant, which need not be freed.
abi::Str emptyString();

/// A string of `length` unspecified bytes, in a new buffer that has room for `spare` more if
/// lengths allow. Traps if it is too long.
abi::Str allocateString(size_t length, size_t spare = 0);

abi::Str copyString(std::string_view bytes);

/// Builds a string whose length is not known beforehand, in the buffer that it will keep.
class GrowingString {
public:
  GrowingString() = default;
  ~GrowingString();
  GrowingString(const GrowingString&) = delete;
  GrowingString& operator=(const GrowingString&) = delete;

  /// The unused part of the buffer, which is first grown to at least `wanted` bytes.
  std::span<char> room(size_t wanted);
  /// Adds the bytes that were written at the start of `room`.
  void advance(size_t count) { text_.length += static_cast<int32_t>(count); }
  void append(std::string_view bytes);
  /// Gives up the string, and starts again from an empty one.
  abi::Str finish();

private:
  abi::Str text_ = emptyString();
};

} // namespace glen::runtime
