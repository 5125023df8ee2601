// The checks of indices and sizes that a program makes. Each traps if it fails.
#pragma once

#include "tests/interpreter/halt.h"

namespace glen::interpreter {

/// `Index` is `int64_t` or `uint64_t`.
template <typename Index>
void checkIndex(Index index, int64_t length) {
  if (std::cmp_less(index, 0) || std::cmp_greater_equal(index, length))
    trap("bounds", format("index {0} is out of bounds for length {1}", index, length));
}

inline void checkSlice(int64_t start, int64_t count, int64_t length) {
  if (start < 0 || count < 0 || start + count > length)
    trap("bounds", format("a slice of length {0} at index {1} is out of bounds for length {2}",
                          count, start, length));
}

inline void checkSize(int64_t size) {
  if (size < 0) trap("bounds", format("the size {0} is negative", size));
}

} // namespace glen::interpreter
