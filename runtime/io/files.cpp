// Opening, reading and writing files. The standard library does the buffering.
#include "runtime/io/descriptors.h"
#include "runtime/io/library.h"
#include "runtime/io/read_to_end.h"
#include "runtime/library.h"
#include "runtime/text/c_string.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace glen::runtime {
namespace {

/// The process's umask narrows these.
constexpr mode_t NewFilePermissions = 0666;

int flagsFor(OpenMode mode) {
  if (mode == OpenMode::Read) return O_RDONLY;
  return O_WRONLY | O_CREAT | (mode == OpenMode::Append ? O_APPEND : O_TRUNC);
}

int32_t openPath(abi::Str path, int flags, mode_t permissions) {
  const CString name(path);
  if (name.failure()) return name.failure();
  while (true) {
    const int descriptor = open(name.get(), flags | O_CLOEXEC, permissions);
    if (descriptor >= 0) return avoidStandardDescriptors(descriptor);
    if (errno != EINTR) return -errno;
  }
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

int32_t glen_open_file(abi::Str path, OpenMode mode) {
  return openPath(path, flagsFor(mode), NewFilePermissions);
}

int32_t glen_open_file_to_update(abi::Str path) {
  return openPath(path, O_RDWR | O_CREAT, NewFilePermissions);
}

int32_t glen_create_new_file(abi::Str path, int32_t permissions) {
  return openPath(path, O_RDWR | O_CREAT | O_EXCL, permissions);
}

int32_t glen_close_file(int32_t descriptor) {
  const int32_t status = resultOrFailure(close(descriptor));
  // Linux closes the descriptor even when it is interrupted.
  return status == -EINTR ? 0 : status;
}

int32_t glen_read_file(int32_t descriptor, char* target, int32_t capacity) {
  return static_cast<int32_t>(readSome(descriptor, {target, static_cast<size_t>(capacity)}));
}

abi::Str glen_read_rest_of_file(int32_t descriptor, int32_t* status) {
  GrowingString text;
  *status = readToEnd(descriptor, text);
  return text.finish();
}

int32_t glen_write_file(int32_t descriptor, const char* bytes, int32_t length) {
  return writeAll(descriptor, {bytes, static_cast<size_t>(length)});
}

int64_t glen_seek_file(int32_t descriptor, int64_t offset, int32_t origin) {
  const off_t position = lseek(descriptor, offset, origin);
  return position < 0 ? -errno : position;
}

int32_t glen_resize_file(int32_t descriptor, int64_t size) {
  return resultOrFailure(ftruncate(descriptor, size));
}

int32_t glen_sync_file(int32_t descriptor) { return resultOrFailure(fsync(descriptor)); }

int32_t glen_set_file_permissions(int32_t descriptor, int32_t permissions) {
  return resultOrFailure(fchmod(descriptor, permissions));
}

abi::Str glen_describe_failure(int32_t failure) { return copyString(std::strerror(-failure)); }
