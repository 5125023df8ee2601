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

/// Fills the place of each standard stream that is closed, so that no file takes it. To read or
/// write the stream still fails, and it is closed again in a program that this one starts.
void reserveStandardDescriptors();

/// Gives a failure, or another descriptor for the same file, which is none of the standard ones.
int32_t duplicate(int32_t descriptor);

/// Moves a new descriptor out of the place of a standard stream, which a library's host may have
/// closed. Gives the descriptor to use, or a failure. A failure that it is given passes through.
int32_t avoidStandardDescriptors(int32_t descriptor);

/// Gives the number of bytes read, which is zero at the end, or a failure.
int64_t readSome(int descriptor, std::span<char> target);

/// Gives zero or a failure.
int32_t writeAll(int descriptor, std::string_view bytes);

} // namespace glen::runtime
