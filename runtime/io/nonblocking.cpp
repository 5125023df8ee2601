// Pipes and sockets that do not block. The standard library does the waiting and the buffering.
#include "runtime/io/descriptors.h"
#include "runtime/io/library.h"
#include "runtime/support/units.h"
#include "runtime/text/strings.h"

#include <array>
#include <csignal>
#include <ratio>
#include <unistd.h>

using namespace glen;
using namespace glen::runtime;

int32_t glen_poll(pollfd* requests, int32_t count, int64_t nanoseconds) {
  const timespec limit = {.tv_sec = nanoseconds / std::nano::den,
                          .tv_nsec = nanoseconds % std::nano::den};
  const int32_t ready =
      resultOrFailure(ppoll(requests, count, nanoseconds < 0 ? nullptr : &limit, nullptr));
  return ready == -EINTR ? 0 : ready;
}

abi::Str glen_read_available(int32_t descriptor, int32_t* status) {
  std::array<char, 64 * Kibibyte> buffer;
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  *status = count < 0 ? -errno : 0;
  return count < 0 ? emptyString() : copyString({buffer.data(), static_cast<size_t>(count)});
}

int32_t glen_write_to_pipe(int32_t descriptor, const char* bytes, int32_t length) {
  // The signal goes to the thread that writes. Holding it back there, and then discarding it,
  // leaves the rest of the process as it was: a closed standard output still ends the program.
  sigset_t pipeSignal;
  sigset_t oldMask;
  sigemptyset(&pipeSignal);
  sigaddset(&pipeSignal, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipeSignal, &oldMask);
  const int32_t result = resultOrFailure(static_cast<int32_t>(write(descriptor, bytes, length)));
  // A write that the reader's exit cuts short raises the signal too.
  const timespec noWait = {};
  if (result != length) sigtimedwait(&pipeSignal, nullptr, &noWait);
  pthread_sigmask(SIG_SETMASK, &oldMask, nullptr);
  return result;
}
