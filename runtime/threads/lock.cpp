#include "runtime/threads/lock.h"

#include "runtime/threads/futex.h"
#include "runtime/threads/pending_counts.h"

#include <utility>

namespace glen::runtime {

bool Lock::acquire() {
  uint32_t expected = Free;
  if (!state_.compare_exchange_strong(expected, Held, std::memory_order_acquire) &&
      !acquireContended())
    return false;
  outer_ = std::exchange(innermostLock, this);
  return true;
}

[[gnu::noinline]] bool Lock::acquireContended() {
  for (const Lock* held = innermostLock; held; held = held->outer_)
    if (held == this) return false;
  constexpr int Spins = 100;
  for (int spin = 0; spin < Spins && state_.load(std::memory_order_relaxed) == Held; ++spin)
    __builtin_ia32_pause();
  uint32_t expected = Free;
  if (state_.compare_exchange_strong(expected, Held, std::memory_order_acquire)) return true;
  while (state_.exchange(Awaited, std::memory_order_acquire) != Free) sleepWhile(state_, Awaited);
  return true;
}

void Lock::release() {
  if (isInParallel()) publishPendingCounts();
  innermostLock = outer_;
  if (state_.exchange(Free, std::memory_order_release) == Awaited) wakeSleepers(state_, 1);
}

} // namespace glen::runtime
