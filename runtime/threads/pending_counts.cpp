// While a parallel loop runs, threads that copy one string would fight over its count. So a thread
// keeps its new copies to itself, and most are dropped again before the count ever hears of them.
//
// That is safe because a copy is made from an original that only this thread can drop, or that
// nobody can until the loop ends; and this thread's drops use up its pending copies first.
#include "runtime/threads/pending_counts.h"

#include "runtime/heap/pages.h"
#include "runtime/process/traps.h"
#include "runtime/support/units.h"
#include "runtime/threads/thread_state.h"

#include <array>
#include <atomic>
#include <utility>

namespace glen::runtime {
namespace {

struct PendingCounts {
  std::array<abi::PendingCopies, abi::PendingSlotCount> slots;
  /// The indices of the slots that name a cell, so that publishing need not visit the rest.
  std::array<uint16_t, abi::PendingSlotCount> inUse;
  size_t inUseCount;
};

/// Made when the thread first runs an iteration. Only the pages that it touches take memory.
constinit thread_local PendingCounts* pendingCounts = nullptr;

constinit thread_local ThreadCleanup cleanup;

constexpr size_t MappedSize = alignUp(sizeof(PendingCounts), PageSize);

void mapPendingCounts() {
  pendingCounts = reinterpret_cast<PendingCounts*>(mapPages(MappedSize));
  if (!pendingCounts) trapOutOfMemory();
  cleanup.schedule([] {
    unmapPages(reinterpret_cast<std::byte*>(std::exchange(pendingCounts, nullptr)), MappedSize);
  });
}

void publish(abi::PendingCopies& pending) {
  const uint64_t copies = std::exchange(pending.copies, 0);
  if (copies == 0 || isConstant(*pending.cell)) return;
  std::atomic_ref(pending.cell->elementSizeOrCount).fetch_add(copies, std::memory_order_relaxed);
}

} // namespace

ParallelCounting::ParallelCounting() : outer_(glen_thread.pendingCopies) {
  if (!pendingCounts) mapPendingCounts();
  glen_thread.pendingCopies = pendingCounts->slots.data();
}

ParallelCounting::~ParallelCounting() {
  publishPendingCounts();
  glen_thread.pendingCopies = outer_;
}

void publishPendingCounts() {
  while (isInParallel() && pendingCounts->inUseCount > 0) {
    abi::PendingCopies& pending =
        pendingCounts->slots[pendingCounts->inUse[--pendingCounts->inUseCount]];
    publish(pending);
    pending.cell = nullptr;
  }
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_retain_in_parallel(abi::ArrayHeader* cell) {
  const size_t slot = pendingSlotOf(cell);
  abi::PendingCopies& pending = pendingCounts->slots[slot];
  if (pending.cell != cell) {
    if (!pending.cell) pendingCounts->inUse[pendingCounts->inUseCount++] = slot;
    publish(pending);
    pending.cell = cell;
  }
  ++pending.copies;
}

uint32_t glen_hold_shown(abi::ArrayHeader* cell, int32_t step) {
  const bool isObject = std::atomic_ref(cell->header.typeIdOrLength).load() >= abi::FirstTypeId;
  if (isObject || isConstant(*cell)) return 1;
  publishPendingCounts();
  return std::atomic_ref(cell->elementSizeOrCount).fetch_add(step) + step;
}

int32_t glen_add_atomically(int32_t* count, int32_t step) {
  if (!isInParallel()) return std::exchange(*count, *count + step);
  return std::atomic_ref(*count).fetch_add(step, std::memory_order_relaxed);
}

uint32_t glen_release_in_parallel(abi::ArrayHeader* cell) {
  return !dropPendingCopy(glen_thread.pendingCopies, cell) && !isConstant(*cell) &&
         std::atomic_ref(cell->elementSizeOrCount).fetch_sub(1, std::memory_order_acq_rel) == 1;
}
