// Runs parallel loops. The thread that starts a loop works on it too, and can finish it alone, so
// a loop never waits for a thread to become free.
#include "runtime/heap/heap.h"
#include "runtime/interop/fork.h"
#include "runtime/support/intrusive_list.h"
#include "runtime/support/mutex.h"
#include "runtime/threads/pending_counts.h"
#include "runtime/threads/stack_guard.h"
#include "runtime/threads/thread_count.h"
#include "runtime/threads/thread_state.h"

#include "runtime/threads/lock.h"
#include "runtime/threads/thread_start.h"
#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

namespace glen::runtime {
namespace {

/// A thread takes this fraction of its even share of the remaining iterations at a time. So chunks
/// start large, which keeps threads apart, and end small, which evens out uneven iterations.
constexpr int32_t ChunksPerShare = 16;

struct Loop;

/// The innermost parallel loop around the code that this thread is running.
constinit thread_local const Loop* currentLoop = nullptr;

/// Lives in the frame of the thread that started it.
struct Loop {
  void (*iterations)(void*, int32_t, int32_t, uint32_t);
  void* context;
  uint32_t site;
  int32_t count;
  int32_t threadCount;
  const Loop* outer = currentLoop;
  const Lock* lock = innermostLock;
  std::atomic<int32_t> nextIteration = 0;
  /// The other threads that are working on it. This and the links are under the pool's lock.
  int helperCount = 0;
  ListLinks<Loop> links;

  bool isInside(const Loop* other) const {
    return outer == other || (outer && outer->isInside(other));
  }
  bool hasIterationsLeft() const { return nextIteration.load(std::memory_order_relaxed) < count; }

  /// Claims some iterations and runs them; false if none were left.
  bool runChunk() {
    int32_t first = nextIteration.load(std::memory_order_relaxed);
    int32_t end = 0;
    do {
      if (first == count) return false;
      end = first + std::max((count - first) / (threadCount * ChunksPerShare), 1);
    } while (!nextIteration.compare_exchange_weak(first, end, std::memory_order_relaxed));

    const ParallelCounting counting;
    const Loop* const ownLoop = std::exchange(currentLoop, this);
    const Lock* const ownLock = std::exchange(innermostLock, lock);
    iterations(context, first, end, site);
    innermostLock = ownLock;
    currentLoop = ownLoop;
    return true;
  }

  void runRemainingChunks() {
    while (runChunk()) {
    }
  }
};

class ThreadPool {
public:
  /// Starts the workers on the first call.
  int threadCount() {
    if (const int count = startedThreadCount_.load(std::memory_order_acquire)) return count;
    const std::lock_guard lock(monitor_);
    if (startedThreadCount_ == 0) startedThreadCount_ = 1 + startWorkers(chooseThreadCount() - 1);
    return startedThreadCount_;
  }

  void run(Loop& loop) {
    // An inner loop is not worth the lock until some thread has nothing to do.
    while (loop.outer && waitingCount_.load(std::memory_order_relaxed) == 0)
      if (!loop.runChunk()) return;
    open(loop);
    loop.runRemainingChunks();
    close(loop);
  }

private:
  using LoopList = IntrusiveList<Loop, &Loop::links>;

  /// Gives the number that the system allowed.
  int startWorkers(int wanted) {
    int started = 0;
    while (started < wanted && startThread(work, this)) ++started;
    return started;
  }

  [[noreturn]] static void* work(void* argument) {
    auto& pool = *static_cast<ThreadPool*>(argument);
    const StackGuard guard;
    pool.monitor_.lock();
    while (true) pool.helpOrWait(nullptr);
  }

  void open(Loop& loop) {
    const std::lock_guard lock(monitor_);
    openLoops_.pushFront(loop);
    monitor_.notifyAll();
  }

  /// Waits for the loop's helpers, and meanwhile helps with the loops that they may have started.
  void close(Loop& loop) {
    const std::lock_guard lock(monitor_);
    while (loop.helperCount > 0) helpOrWait(&loop);
    openLoops_.remove(loop);
  }

  /// Only a loop inside `own`, if that is given, is taken up. That bounds the stack of a waiting
  /// thread, and keeps one that holds a mutex from running an iteration that waits for it.
  /// The lock is held on entry and on return.
  void helpOrWait(const Loop* own) {
    for (Loop* loop = openLoops_.front(); loop; loop = LoopList::after(*loop))
      if (loop->isInside(own) && loop->hasIterationsLeft()) return help(*loop);
    ++waitingCount_;
    monitor_.wait();
    --waitingCount_;
  }

  void help(Loop& loop) {
    ++loop.helperCount;
    monitor_.unlock();
    loop.runRemainingChunks();
    // A worker never ends, so this is its chance to settle its accounts.
    if (glen_program.flags & abi::CountChecksFlag) publishCheckCounts();
    if (glen_program.flags & abi::CheckLeaksFlag) returnThreadCells();
    monitor_.lock();
    if (--loop.helperCount == 0) monitor_.notifyAll();
  }

  Monitor monitor_;
  LoopList openLoops_;
  std::atomic<int> startedThreadCount_ = 0;
  std::atomic<int> waitingCount_ = 0;
};

constinit ThreadPool pool;

} // namespace

/// The child starts workers of its own when it needs them.
void resetThreadPoolAfterFork() { std::construct_at(&pool); }

} // namespace glen::runtime

using namespace glen::runtime;

void glen_parallel_for(int32_t count, void (*iterations)(void*, int32_t, int32_t, uint32_t),
                       void* context, uint32_t site) {
  if (count <= 0) return;
  const int threadCount = count == 1 ? 1 : pool.threadCount();
  if (threadCount == 1) return iterations(context, 0, count, site);
  // An iteration may drop a copy that this thread has made, through an isolate.
  publishPendingCounts();
  Loop loop = {
      .iterations = iterations,
      .context = context,
      .site = site,
      .count = count,
      .threadCount = threadCount,
  };
  pool.run(loop);
}
