// The life of a thread, whether the runtime or a C program started it.
#pragma once

#include <atomic>
#include <cstdint>

namespace glen::runtime {

/// Stands in for the destructor of a `thread_local`, which would need the C++ library.
/// It must itself be a `thread_local`.
class ThreadCleanup {
public:
  bool isScheduled() const { return action_ != nullptr; }
  /// Has `cleanUp` run when this thread ends. Does nothing if that is already arranged.
  void schedule(void (*cleanUp)());

private:
  static void runAll(void* first);

  void (*action_)() = nullptr;
  ThreadCleanup* next_ = nullptr;
};

/// Lets drops recurse a little way on a C thread's stack, whose size is not known.
void limitUnknownStack();

/// The tasks that may still hold cells.
inline constinit std::atomic<int64_t> runningTaskCount = 0;
/// The handles that have been made and not taken.
inline constinit std::atomic<int64_t> heldHandleCount = 0;

struct CheckCounts {
  uint64_t bounds;
  uint64_t generation;
  uint64_t allocations;
};

/// Moves this thread's counts into the totals, and gives those.
CheckCounts publishCheckCounts();

} // namespace glen::runtime
