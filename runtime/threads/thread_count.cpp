#include "runtime/threads/thread_count.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sched.h>
#include <unistd.h>

namespace glen::runtime {
namespace {

constexpr long MostThreads = 1024;

std::optional<long> requestedCount() {
  const char* text = std::getenv("GLEN_THREADS");
  if (!text) return std::nullopt;
  char* end = nullptr;
  const long count = std::strtol(text, &end, 10);
  if (*end != '\0' || count < 1) return std::nullopt;
  return count;
}

long usableCoreCount() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0) return CPU_COUNT(&cores);
  return sysconf(_SC_NPROCESSORS_ONLN);
}

} // namespace

int chooseThreadCount() {
  const std::optional<long> requested = requestedCount();
  return static_cast<int>(std::clamp(requested ? *requested : usableCoreCount(), 1L, MostThreads));
}

} // namespace glen::runtime
