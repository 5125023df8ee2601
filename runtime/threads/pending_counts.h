// The counts of shared values while several threads may change them.
#pragma once

#include "runtime/abi.h"

#include <atomic>

namespace glen::runtime {

inline bool isInParallel() { return glen_thread.pendingCopies != nullptr; }

/// Whether a shared value is constant data, which is not counted. Any thread may ask.
inline bool isConstant(abi::ArrayHeader& cell) {
  return std::atomic_ref(cell.elementSizeOrCount).load(std::memory_order_relaxed) == 0;
}

/// Neighbouring cells get neighbouring slots, so they seldom collide, and share cache lines.
inline size_t pendingSlotOf(const abi::ArrayHeader* cell) {
  return (reinterpret_cast<uintptr_t>(cell) & abi::PendingSlotMask) / sizeof(abi::PendingCopies);
}

/// Drops a copy that this thread has kept to itself, and says whether there was one.
inline bool dropPendingCopy(abi::PendingCopies* table, const abi::ArrayHeader* cell) {
  abi::PendingCopies& pending = table[pendingSlotOf(cell)];
  if (pending.cell != cell || pending.copies == 0) return false;
  --pending.copies;
  return true;
}

/// Adds this thread's own copies to their counts. That must come before any other thread can drop
/// one.
void publishPendingCounts();

/// While this exists, the thread keeps its new copies to itself. It counts them at the end, which
/// must come before another thread sees what this one has made.
class ParallelCounting {
public:
  ParallelCounting();
  ~ParallelCounting();
  ParallelCounting(const ParallelCounting&) = delete;
  ParallelCounting& operator=(const ParallelCounting&) = delete;

private:
  abi::PendingCopies* outer_;
};

} // namespace glen::runtime
