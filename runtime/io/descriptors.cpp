#include "runtime/io/descriptors.h"

#include <fcntl.h>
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

void reserveStandardDescriptors() {
  pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
  poll(streams, std::size(streams), 0);
  // A new descriptor is the lowest that is free.
  for (const pollfd& stream : streams)
    if (stream.revents & POLLNVAL) open("/", O_PATH | O_CLOEXEC);
}

int32_t duplicate(int32_t descriptor) {
  return resultOrFailure(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

int32_t avoidStandardDescriptors(int32_t descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int32_t moved = duplicate(descriptor);
  close(descriptor);
  return moved;
}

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
