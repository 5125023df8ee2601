#include "runtime/threads/thread_state.h"

#include "runtime/abi.h"
#include "runtime/support/units.h"

#include <atomic>
#include <optional>
#include <pthread.h>
#include <utility>

constinit thread_local glen::abi::ThreadState glen_thread = {};

// Nothing here takes a lock, which a `fork` could leave held.
namespace glen::runtime {
namespace {

constinit CheckCounts publishedCounts = {};
/// Its value in each thread is the first of that thread's cleanups.
constinit std::optional<pthread_key_t> cleanupKey;
constinit pthread_once_t cleanupKeyCreation = PTHREAD_ONCE_INIT;

/// Gives the new total.
uint64_t moveInto(uint64_t& total, uint64_t& count) {
  return std::atomic_ref(total) += std::exchange(count, 0);
}

} // namespace

void ThreadCleanup::schedule(void (*cleanUp)()) {
  if (isScheduled()) return;
  action_ = cleanUp;
  pthread_once(&cleanupKeyCreation, [] {
    pthread_key_t key = 0;
    if (pthread_key_create(&key, runAll) == 0) cleanupKey = key;
  });
  // Without a key, the thread's caches are lost when it ends, and no other harm is done.
  if (!cleanupKey) return;
  next_ = static_cast<ThreadCleanup*>(pthread_getspecific(*cleanupKey));
  pthread_setspecific(*cleanupKey, this);
}

void ThreadCleanup::runAll(void* first) {
  for (auto* cleanup = static_cast<ThreadCleanup*>(first); cleanup; cleanup = cleanup->next_)
    std::exchange(cleanup->action_, nullptr)();
}

void limitUnknownStack() {
  constexpr size_t AssumedRoom = 16 * Kibibyte;
  if (glen_thread.stackLimit != 0) return;
  glen_thread.stackLimit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - AssumedRoom;
}

CheckCounts publishCheckCounts() {
  return {.bounds = moveInto(publishedCounts.bounds, glen_thread.boundsChecks),
          .generation = moveInto(publishedCounts.generation, glen_thread.generationChecks),
          .allocations = moveInto(publishedCounts.allocations, glen_thread.allocations)};
}

} // namespace glen::runtime
