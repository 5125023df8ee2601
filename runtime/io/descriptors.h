// Reads and writes that carry on after a signal, and wait for a non-blocking descriptor.
// A failure is a negated `errno` value.
#pragma once

#include <cerrno>
#include <cstdint>
#include <span>
#include <string_view>

namespace glen::runtime {

/// Turns the result of a system call that gives -1 and sets `errno` into the convention here.
inline int32_t resultOrFailure(int32_t result) { return result < 0 ? -errno : result; }

/// Gives the number of bytes read, which is zero at the end, or a failure.
int64_t readSome(int descriptor, std::span<char> target);

/// Gives zero or a failure.
int32_t writeAll(int descriptor, std::string_view bytes);

} // namespace glen::runtime
