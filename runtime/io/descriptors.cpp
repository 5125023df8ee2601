#include "runtime/io/descriptors.h"

#include <poll.h>
#include <unistd.h>

namespace glen::runtime {
namespace {

/// Whether the call that has just failed is worth making again, once `event` has come.
bool awaitRetry(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd request = {.fd = descriptor, .events = event};
  return poll(&request, 1, -1) >= 0 || errno == EINTR;
}

} // namespace

int64_t readSome(int descriptor, std::span<char> target) {
  while (true) {
    const ssize_t count = read(descriptor, target.data(), target.size());
    if (count >= 0) return count;
    if (!awaitRetry(descriptor, POLLIN)) return -errno;
  }
}

int32_t writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (!awaitRetry(descriptor, POLLOUT)) {
      return -errno;
    }
  }
  return 0;
}

} // namespace glen::runtime
