// Sizes of memory.
#pragma once

#include <cstddef>

namespace glen::runtime {

inline constexpr size_t Kibibyte = 1024;
inline constexpr size_t Mebibyte = 1024 * Kibibyte;
inline constexpr size_t PageSize = 4 * Kibibyte;
inline constexpr size_t HugePageSize = 2 * Mebibyte;
inline constexpr size_t CacheLineSize = 64;

/// `alignment` is a power of two.
constexpr size_t alignDown(size_t value, size_t alignment) { return value & ~(alignment - 1); }

constexpr size_t alignUp(size_t value, size_t alignment) {
  return alignDown(value + alignment - 1, alignment);
}

} // namespace glen::runtime
