// Telling the time, and waiting.
#include "runtime/library.h"

#include <cerrno>
#include <ctime>

namespace glen::runtime {
namespace {

constexpr int64_t NanosecondsPerSecond = 1'000'000'000;

int64_t readClock(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return (now.tv_sec * NanosecondsPerSecond) + now.tv_nsec;
}

} // namespace
} // namespace glen::runtime

using namespace glen::runtime;

int64_t glen_monotonic_nanoseconds() { return readClock(CLOCK_MONOTONIC); }

int64_t glen_unix_nanoseconds() { return readClock(CLOCK_REALTIME); }

void glen_sleep(int64_t nanoseconds) {
  if (nanoseconds <= 0) return;
  timespec left = {.tv_sec = nanoseconds / NanosecondsPerSecond,
                   .tv_nsec = nanoseconds % NanosecondsPerSecond};
  while (nanosleep(&left, &left) != 0 && errno == EINTR) {
  }
}
