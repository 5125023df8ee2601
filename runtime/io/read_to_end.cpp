#include "runtime/io/read_to_end.h"

#include "runtime/io/descriptors.h"
#include "runtime/support/units.h"

#include <algorithm>
#include <array>
#include <sys/stat.h>
#include <unistd.h>

namespace glen::runtime {
namespace {

/// To make room for the whole of a file this small costs less than to ask how much has been read.
constexpr off_t SmallFileSize = 32 * Kibibyte;

/// Zero where that is not known, as for a pipe. It may be too much, by up to `SmallFileSize`.
size_t expectedBytesLeft(int descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  if (status.st_size <= SmallFileSize) return status.st_size;
  return std::max<off_t>(status.st_size - lseek(descriptor, 0, SEEK_CUR), 0);
}

/// Reads into the room that `text` has. With none, it grows only once there proves to be more.
int64_t readMore(int descriptor, GrowingString& text) {
  const std::span<char> room = text.room(0);
  std::array<char, PageSize> probe;
  const int64_t count = readSome(descriptor, room.empty() ? probe : room);
  if (count <= 0) return count;
  if (room.empty()) {
    text.append({probe.data(), static_cast<size_t>(count)});
  } else {
    text.advance(count);
  }
  return count;
}

} // namespace

int32_t readToEnd(int descriptor, GrowingString& text) {
  const size_t expected = expectedBytesLeft(descriptor);
  if (expected > LongestString) return -EFBIG;
  text.room(expected);
  while (true) {
    const int64_t count = readMore(descriptor, text);
    if (count <= 0) return static_cast<int32_t>(count);
  }
}

} // namespace glen::runtime
