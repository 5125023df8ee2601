// A `memcpy` for text, most pieces of which are too short to be worth a call.
#pragma once

#include <cstring>
#include <string_view>

namespace glen::runtime {

/// `copyBytes` calls nothing for up to this many bytes.
inline constexpr size_t LongestInlineCopy = 32;

/// Copies between `Width` and twice as many bytes, as two moves that may overlap.
template <size_t Width>
void copyBothEnds(char* target, const char* source, size_t count) {
  std::memcpy(target, source, Width);
  std::memcpy(target + count - Width, source + count - Width, Width);
}

/// Gives the end of the copy.
inline char* copyBytes(char* target, std::string_view bytes) {
  const size_t count = bytes.size();
  if (count > LongestInlineCopy) {
    std::memcpy(target, bytes.data(), count);
  } else if (count > 16) {
    copyBothEnds<16>(target, bytes.data(), count);
  } else if (count >= 8) {
    copyBothEnds<8>(target, bytes.data(), count);
  } else if (count >= 4) {
    copyBothEnds<4>(target, bytes.data(), count);
  } else if (count >= 2) {
    copyBothEnds<2>(target, bytes.data(), count);
  } else if (count == 1) {
    *target = bytes.front();
  }
  return target + count;
}

} // namespace glen::runtime
