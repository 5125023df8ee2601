// While a parallel loop runs, threads that copy one string would fight over its count. So a thread
// keeps its new copies to itself, and most are dropped again before the count ever hears of them.
//
// That is safe because a copy is made from an original that only this thread can drop, or that
// nobody can until the loop ends; and this thread's drops use up its pending copies first.
#include "runtime/abi.h"

#include <array>
#include <atomic>

namespace glen::runtime {
namespace {

constexpr unsigned SlotBits = 16;
constexpr size_t SlotCount = size_t{1} << SlotBits;

struct Pending {
  /// Null while the slot is not among those in use.
  abi::ArrayHeader* cell;
  uint32_t copies;
};

struct PendingCounts {
  std::array<Pending, SlotCount> slots;
  std::array<uint16_t, SlotCount> inUse;
  size_t inUseCount;
};

/// Made when the thread first copies something. Only the pages that it touches take memory.
constinit thread_local PendingCounts* pendingCounts = nullptr;

/// Neighbouring cells get neighbouring slots, so they seldom collide, and share cache lines.
size_t slotOf(const abi::ArrayHeader* cell) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(cell) / abi::SmallestCell;
  return (address + (address >> SlotBits)) % SlotCount;
}

void publish(Pending& pending) {
  if (pending.copies == 0) return;
  std::atomic_ref count(pending.cell->elementSizeOrCount);
  count.fetch_add(pending.copies, std::memory_order_relaxed);
  pending.copies = 0;
}

/// The slot that holds this thread's copies of `cell`, or null.
Pending* find(const abi::ArrayHeader* cell) {
  if (!pendingCounts) return nullptr;
  Pending& pending = pendingCounts->slots[slotOf(cell)];
  return pending.cell == cell ? &pending : nullptr;
}

[[gnu::noinline]] void keepFirstCopy(abi::ArrayHeader* cell) {
  if (!pendingCounts)
    pendingCounts = static_cast<PendingCounts*>(glen_allocate_scratch(sizeof(PendingCounts)));
  const size_t slot = slotOf(cell);
  Pending& pending = pendingCounts->slots[slot];
  if (!pending.cell) pendingCounts->inUse[pendingCounts->inUseCount++] = slot;
  publish(pending);
  pending = {.cell = cell, .copies = 1};
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_retain_in_parallel(abi::ArrayHeader* cell) {
  if (Pending* pending = find(cell)) [[likely]]
    ++pending->copies;
  else
    keepFirstCopy(cell);
}

uint32_t glen_release_in_parallel(abi::ArrayHeader* cell) {
  Pending* pending = find(cell);
  if (pending && pending->copies > 0) [[likely]]
    return 1 + pending->copies--;
  return std::atomic_ref(cell->elementSizeOrCount).fetch_sub(1, std::memory_order_acq_rel);
}

void glen_publish_counts() {
  while (pendingCounts && pendingCounts->inUseCount > 0) {
    Pending& pending = pendingCounts->slots[pendingCounts->inUse[--pendingCounts->inUseCount]];
    publish(pending);
    pending.cell = nullptr;
  }
}
