#include "runtime/threads/thread_state.h"

#include "runtime/abi.h"
#include "runtime/support/mutex.h"
#include "runtime/support/units.h"

#include <mutex>
#include <optional>
#include <utility>

constinit thread_local glen::abi::ThreadState glen_thread = {};

namespace glen::runtime {
namespace {

constinit Mutex mutex;
constinit CheckCounts publishedCounts = {};
/// Its value in each thread is the first of that thread's cleanups.
constinit std::optional<pthread_key_t> cleanupKey;

/// A library that is unloaded must not leave its code to be called by threads that end later.
[[gnu::destructor]] void cancelCleanups() {
  const std::lock_guard lock(mutex);
  if (cleanupKey) pthread_key_delete(*cleanupKey);
  cleanupKey.reset();
}

} // namespace

void ThreadCleanup::schedule(void (*cleanUp)()) {
  if (isScheduled()) return;
  action_ = cleanUp;
  const std::lock_guard lock(mutex);
  if (!cleanupKey) {
    pthread_key_t key = 0;
    // Without a key, the thread's caches are lost when it ends, and no other harm is done.
    if (pthread_key_create(&key, runAll) != 0) return;
    cleanupKey = key;
  }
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

void publishCheckCounts() {
  const std::lock_guard lock(mutex);
  publishedCounts.bounds += std::exchange(glen_thread.boundsChecks, 0);
  publishedCounts.generation += std::exchange(glen_thread.generationChecks, 0);
  publishedCounts.allocations += std::exchange(glen_thread.allocations, 0);
}

CheckCounts totalCheckCounts() {
  publishCheckCounts();
  const std::lock_guard lock(mutex);
  return publishedCounts;
}

} // namespace glen::runtime
