// The sizes, times and modes of files.
#include "runtime/io/library.h"
#include "runtime/text/c_string.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace glen::runtime {
namespace {

int32_t readStatus(int descriptor, const char* path, int flags, FileStatus& result) {
  struct stat status = {};
  if (fstatat(descriptor, path, &status, flags) != 0) return -errno;
  result = {.size = status.st_size,
            .modifiedSeconds = status.st_mtim.tv_sec,
            .accessedSeconds = status.st_atim.tv_sec,
            .modifiedNanoseconds = static_cast<int32_t>(status.st_mtim.tv_nsec),
            .accessedNanoseconds = static_cast<int32_t>(status.st_atim.tv_nsec),
            .mode = static_cast<int32_t>(status.st_mode)};
  return 0;
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

int32_t glen_file_status(int32_t descriptor, FileStatus* result) {
  return readStatus(descriptor, "", AT_EMPTY_PATH, *result);
}

int32_t glen_path_status(abi::Str path, bool followsLink, FileStatus* result) {
  const CString name(path);
  if (name.failure()) return name.failure();
  return readStatus(AT_FDCWD, name.get(), followsLink ? 0 : AT_SYMLINK_NOFOLLOW, *result);
}
