// More of what `stdlib.io` declares as `extern`, with the conventions of runtime/library.h.
#pragma once

#include "runtime/abi.h"

#include <poll.h>

namespace glen::runtime {

/// The part of `stat` that the library shows. `stdlib/io/file_info.glen` repeats the layout.
struct FileStatus {
  int64_t size;
  int64_t modifiedSeconds;
  int64_t accessedSeconds;
  int32_t modifiedNanoseconds;
  int32_t accessedNanoseconds;
  int32_t mode;
};

} // namespace glen::runtime

extern "C" {

// Files

/// Gives a descriptor that reads and writes. It creates the file if need be.
int32_t glen_open_file_to_update(glen::abi::Str path);
/// The same, but fails if anything is at `path`, even a link.
int32_t glen_create_new_file(glen::abi::Str path, int32_t permissions);
/// As `lseek`. Gives the new position.
int64_t glen_seek_file(int32_t descriptor, int64_t offset, int32_t origin);
int32_t glen_resize_file(int32_t descriptor, int64_t size);
int32_t glen_sync_file(int32_t descriptor);
int32_t glen_set_file_permissions(int32_t descriptor, int32_t permissions);
int32_t glen_file_status(int32_t descriptor, glen::runtime::FileStatus* result);

// Paths

int32_t glen_path_status(glen::abi::Str path, bool followsLink, glen::runtime::FileStatus* result);
/// Makes a directory that only its owner may use.
int32_t glen_make_private_directory(glen::abi::Str path);
/// Sets `status` to zero or a failure.
glen::abi::Str glen_real_path(glen::abi::Str path, int32_t* status);

// Descriptors that do not block. Where one would have to, the failure is `EAGAIN`.

/// As `poll`, with no limit if `nanoseconds` is negative. A signal ends it early, with zero.
int32_t glen_poll(pollfd* requests, int32_t count, int64_t nanoseconds);
/// Some of the bytes that have arrived, or none at the end. Sets `status` to zero or a failure.
glen::abi::Str glen_read_available(int32_t descriptor, int32_t* status);
/// Gives the number of bytes written. It raises no `SIGPIPE`.
int32_t glen_write_to_pipe(int32_t descriptor, const char* bytes, int32_t length);

} // extern "C"
