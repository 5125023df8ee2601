// Integers in decimal.
#include "runtime/library.h"

#include <charconv>

using namespace glen::runtime;

int32_t glen_format_u64(char* target, uint64_t value) {
  char* const limit = target + LongestNumber - 1;
  // Most numbers are small, and 32-bit division is the quicker.
  const char* end = value <= UINT32_MAX
                        ? std::to_chars(target, limit, static_cast<uint32_t>(value)).ptr
                        : std::to_chars(target, limit, value).ptr;
  return static_cast<int32_t>(end - target);
}

int32_t glen_format_i64(char* target, int64_t value) {
  // Written without a branch on the sign, which is often unpredictable.
  const int32_t signLength = value < 0 ? 1 : 0;
  const auto bits = static_cast<uint64_t>(value);
  *target = '-';
  return signLength + glen_format_u64(target + signLength, value < 0 ? -bits : bits);
}
