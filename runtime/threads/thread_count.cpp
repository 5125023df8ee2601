#include "runtime/threads/thread_count.h"

#include "runtime/threads/cpu_quota.h"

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

long affinityCoreCount() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0) return CPU_COUNT(&cores);
  return sysconf(_SC_NPROCESSORS_ONLN);
}

/// More threads than the quota would use it up early in each period, and then all stand still.
long usableCoreCount() {
  const long cores = affinityCoreCount();
  return std::min(cores, findCpuQuota("/proc/self/cgroup", "/proc/self/mountinfo").value_or(cores));
}

} // namespace

int chooseThreadCount() {
  const std::optional<long> requested = requestedCount();
  return static_cast<int>(std::clamp(requested ? *requested : usableCoreCount(), 1L, MostThreads));
}

} // namespace glen::runtime
