// Each thread's side of the heap: free lists that need no lock, and the pace of collections, in
// which the thread hands its free cells back to their blocks.
#include "runtime/heap/heap.h"

#include "runtime/heap/blocks.h"
#include "runtime/heap/large_cells.h"
#include "runtime/heap/poison.h"
#include "runtime/heap/shared_heap.h"
#include "runtime/threads/thread_state.h"

#include <cstring>
#include <utility>

namespace glen::runtime {
namespace {

constexpr int64_t LeastBudget = 1 * Mebibyte;
constexpr int64_t MostBudget = 1024 * Mebibyte;
/// To hand back cells that are soon wanted again is wasted work, so each such byte puts off the
/// next collection by this many.
constexpr int64_t BudgetPerRecycledByte = 8;

/// What `abi::ThreadState` leaves out.
struct ThreadHeap {
  std::array<abi::FreeCell*, LastBlockClass - LastInlineClass> mediumFreeLists{};
  /// What `freeBudget` was last set to.
  int64_t grantedBudget = 0;
  int64_t recycledBytes = 0;
  ThreadCleanup cleanup;
};

constinit thread_local ThreadHeap threadHeap;

abi::FreeCell*& freeListOf(SizeClass sizeClass) {
  if (sizeClass <= LastInlineClass) [[likely]]
    return glen_thread.freeLists[sizeClass];
  return threadHeap.mediumFreeLists[sizeClass - LastInlineClass - 1];
}

void leaveHeap() {
  returnThreadCells();
  publishCheckCounts();
}

/// Does nothing after a thread's first call. A C thread gives no other notice of its arrival.
void joinHeap() {
  if (threadHeap.cleanup.isScheduled()) return;
  threadHeap.cleanup.schedule(leaveHeap);
  limitUnknownStack();
}

/// If so, the thread collects before the heap grows, in case that frees memory of other sizes.
bool mayHoldManyFreeCells() {
  return threadHeap.grantedBudget - glen_thread.freeBudget > LeastBudget;
}

[[gnu::noinline]] abi::FreeCell* refill(SizeClass sizeClass) {
  joinHeap();
  if (mayHoldManyFreeCells() && !hasBlockAtHand(sizeClass)) glen_collect();
  return obtainOrTrap([&] {
    const CellBatch batch = takeCells(sizeClass);
    threadHeap.recycledBytes += static_cast<int64_t>(batch.recycledBytes);
    return batch.cells;
  });
}

[[gnu::noinline]] abi::Header* allocateLarge(size_t bytes) {
  if (bytes > LargestCell) trapOutOfMemory();
  joinHeap();
  if (mayHoldManyFreeCells() && !hasIdleLargeCell(bytes)) glen_collect();
  return obtainOrTrap([&] { return allocateLargeCell(bytes); });
}

[[gnu::noinline]] abi::Header* allocateAnySize(size_t bytes) {
  ++glen_thread.allocations;
  if (bytes > LargestBlockCell) return allocateLarge(bytes);
  const SizeClass sizeClass = sizeClassFor(bytes);
  abi::FreeCell*& freeList = freeListOf(sizeClass);
  abi::FreeCell* cell = freeList ? freeList : refill(sizeClass);
  freeList = cell->next;
  return &cell->header;
}

size_t arrayBytes(int32_t capacity, uint32_t elementSize) {
  return sizeof(abi::ArrayHeader) + (static_cast<size_t>(capacity) * elementSize);
}

abi::ArrayHeader* makeArray(abi::Header* cell, int32_t capacity, uint32_t elementSize) {
  auto* array = reinterpret_cast<abi::ArrayHeader*>(cell);
  array->header.typeIdOrLength = 0;
  array->capacity = capacity;
  array->elementSizeOrCount = elementSize;
  return array;
}

/// As `tryAllocateSmall`, for any cell that shares a block.
abi::Header* tryAllocateInBlock(size_t bytes) {
  if (bytes <= abi::LargestInlineCell) [[likely]]
    return tryAllocateSmall(bytes);
  return bytes <= LargestBlockCell ? tryTakeFrom(freeListOf(sizeClassFor(bytes))) : nullptr;
}

/// Starts from `cell` unless it is null, and passes over any cell that is in its last generation.
[[gnu::noinline]] abi::ArrayHeader* allocateAnyArray(abi::Header* cell, int32_t capacity,
                                                     uint32_t elementSize, uint32_t alignment = 1) {
  while (!cell || cell->generation == UINT16_MAX) {
    if (cell) glen_free(cell);
    cell = allocateAnySize(abi::cellSizeFor(arrayBytes(capacity, elementSize), alignment));
  }
  return makeArray(cell, capacity, elementSize);
}

} // namespace

size_t usableSizeFor(size_t bytes) {
  return bytes > LargestBlockCell ? largeCellSizeFor(bytes) : sizeOfClass(sizeClassFor(bytes));
}

size_t sizeOfCell(const abi::Header& cell) {
  return sizeOfClass(cell.sizeClass) - (cell.sizeClass > LastBlockClass ? ArrayCellOffset : 0);
}

void returnThreadCells() {
  for (SizeClass sizeClass = 0; sizeClass <= LastBlockClass; ++sizeClass)
    if (abi::FreeCell* cells = std::exchange(freeListOf(sizeClass), nullptr)) returnCells(cells);
}

uint64_t countLiveCells(std::span<uint64_t> objects) {
  emptyQuarantine();
  returnThreadCells();
  return countCellsHandedOut(objects);
}

void relieveMemoryPressure() {
  returnThreadCells();
  const std::lock_guard lock(heapMutex);
  extentPool.surrenderAddressSpace();
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

abi::FreeCell* glen_refill(uint32_t listIndex) { return refill(listIndex); }

void glen_collect() {
  joinHeap();
  returnThreadCells();
  sweepRetiredBlocks();
  const int64_t earned = std::exchange(threadHeap.recycledBytes, 0) * BudgetPerRecycledByte;
  const int64_t budget = (threadHeap.grantedBudget / 2) + earned;
  threadHeap.grantedBudget = std::clamp(budget, LeastBudget, MostBudget);
  glen_thread.freeBudget = threadHeap.grantedBudget;
}

abi::Header* glen_allocate(uint64_t bytes) {
  abi::Header* cell = tryAllocateSmall(bytes);
  return cell ? cell : allocateAnySize(bytes);
}

abi::ArrayHeader* glen_allocate_array(int32_t capacity, uint32_t elementSize) {
  abi::Header* cell = tryAllocateInBlock(arrayBytes(capacity, elementSize));
  if (!cell || cell->generation == UINT16_MAX) [[unlikely]]
    return allocateAnyArray(cell, capacity, elementSize);
  return makeArray(cell, capacity, elementSize);
}

abi::ArrayHeader* glen_allocate_aligned_array(int32_t capacity, uint32_t elementSize,
                                              uint32_t alignment) {
  return allocateAnyArray(nullptr, capacity, elementSize, alignment);
}

abi::ArrayHeader* glen_regrow_array(abi::ArrayHeader* array, int32_t capacity) {
  const SizeClass sizeClass = array->header.sizeClass;
  if (sizeClass <= LastBlockClass || sizeClass == abi::InFrameClass) return nullptr;
  const uint32_t elementSize = array->elementSizeOrCount;
  const size_t bytes = arrayBytes(capacity, elementSize);
  if (bytes > LargestCell) return nullptr;
  if (tryRenewLargeCell(array->header, bytes)) {
    array->capacity = capacity;
    return array;
  }
  abi::Header* roomy = borrowRoomyCell(bytes);
  if (!roomy) return nullptr;
  ++glen_thread.allocations;
  abi::ArrayHeader* larger = makeArray(roomy, capacity, elementSize);
  const uint32_t length = larger->header.typeIdOrLength = array->header.typeIdOrLength;
  std::memcpy(larger + 1, array + 1, size_t{length} * elementSize);
  freeLargeCell(&array->header);
  return larger;
}

void glen_free(abi::Header* cell) {
  const SizeClass sizeClass = cell->sizeClass;
  if (sizeClass > LastBlockClass) return freeLargeCell(cell);
  if (++cell->generation != 0) {
    auto* freed = reinterpret_cast<abi::FreeCell*>(cell);
    freed->next = std::exchange(freeListOf(sizeClass), freed);
  }
  glen_thread.freeBudget -= static_cast<int64_t>(sizeOfClass(sizeClass));
  if (glen_thread.freeBudget < 0) glen_collect();
}

uint32_t glen_make_constant(abi::ArrayHeader* cell) {
  if (cell->elementSizeOrCount == 0) return 0;
  cell->elementSizeOrCount = 0;
  cell->header.sizeClass |= ConstantMark;
  return 1;
}
