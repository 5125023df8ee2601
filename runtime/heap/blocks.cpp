#include "runtime/heap/blocks.h"

#include "runtime/heap/chunks.h"
#include "runtime/heap/shared_heap.h"
#include "runtime/heap/trimming.h"
#include "runtime/threads/thread_state.h"

#include <optional>
#include <utility>

namespace glen::runtime {
namespace {

/// How much of a block is threaded into a free list at a time: few pages, and warm when used.
constexpr size_t CarveSize = 16 * Kibibyte;
constexpr int BlocksPerSweep = 4;

/// Threads that draw on one block end up sharing cache lines. So each thread has an arena, which it
/// shares only when there are more threads than this, and a block serves one arena at a time.
constexpr size_t ArenaCount = 32;

/// A thread keeps a batch of each class that it uses, and one that takes all the free cells of a
/// block makes the others in its arena carve more. So where tasks are many, batches are this small.
constexpr size_t CrowdedBatchSize = 2 * Kibibyte;

/// The blocks in use that have cells to give, by size class and then by arena.
constinit std::array<std::array<ClassList, ArenaCount>, LastBlockClass + 1> availableBlocks;
constinit size_t threadsSeen = 0;
constinit thread_local std::optional<uint8_t> threadArena;

std::byte* blockStart(abi::FreeCell* cell) {
  return reinterpret_cast<std::byte*>(cell) - (reinterpret_cast<uintptr_t>(cell) % BlockSize);
}

bool hasCellsToGive(const Extent& block) {
  return block.freeCells || block.isTrimmed() || block.carvedCount < block.cellCount();
}

uint8_t arenaOfThisThread() {
  if (!threadArena) threadArena = threadsSeen++ % ArenaCount;
  return *threadArena;
}

/// Leaves each arena its newest block, so that two busy threads do not pass one to and fro.
Extent* takeSpareBlock(SizeClass sizeClass) {
  for (ClassList& blocks : availableBlocks[sizeClass]) {
    Extent* oldest = blocks.back();
    if (oldest == blocks.front()) continue;
    blocks.remove(*oldest);
    return oldest;
  }
  return nullptr;
}

/// Removes a block that has cells to give from wherever it is kept.
Extent* takeBlock(SizeClass sizeClass, uint8_t arena) {
  if (Extent* block = availableBlocks[sizeClass][arena].popFront()) return block;
  if (Extent* block = extentPool.takeIdle(sizeClass)) return block;
  if (Extent* block = takeSpareBlock(sizeClass)) return block;
  if (Extent* block = extentPool.takeReleased(sizeClass)) return block;
  return newBlock(sizeClass, std::min(threadsSeen, ArenaCount));
}

/// How many cells to hand out at once, where that is `usualBytes` of them unless tasks are many.
uint32_t batchCount(const Extent& block, size_t usualBytes) {
  const bool isCrowded = runningTaskCount.load(std::memory_order_relaxed) > int64_t{ArenaCount};
  const size_t bytes = isCrowded ? CrowdedBatchSize : usualBytes;
  return std::max<uint32_t>(bytes / sizeOfClass(block.sizeClass), 1);
}

/// Ends a list after `count` cells, and gives the rest.
abi::FreeCell* splitAfter(abi::FreeCell* cells, uint32_t count) {
  for (uint32_t passed = 1; passed < count; ++passed) cells = cells->next;
  return std::exchange(cells->next, nullptr);
}

CellBatch takeFreeCells(Extent& block) {
  extentPool.reclaimFreeCells(block);
  const uint32_t count = std::min(block.freeCount, batchCount(block, BlockSize));
  abi::FreeCell* const cells = block.freeCells;
  block.freeCount -= count;
  block.freeCells = block.freeCount > 0 ? splitAfter(cells, count) : nullptr;
  return {.cells = cells, .recycledBytes = count * sizeOfClass(block.sizeClass)};
}

/// Neighbouring cells that one thread has claimed, and has yet to thread into a list.
struct Carving {
  Extent* block;
  uint32_t first;
  uint32_t end;
  /// The cells from here on have no header yet.
  uint32_t firstBlank;
};

Carving claimCells(Extent& block) {
  const uint32_t first = block.carvedCount;
  const uint32_t end = std::min(first + batchCount(block, CarveSize), block.cellCount());
  const uint32_t firstBlank = std::min(block.initializedCount, end);
  block.carvedCount = end;
  block.initializedCount = std::max(block.initializedCount, end);
  ++block.carverCount;
  return {.block = &block, .first = first, .end = end, .firstBlank = firstBlank};
}

/// Links the cells in address order. This is where pages are first touched, so it needs no lock.
CellBatch carve(const Carving& carving) {
  Extent& block = *carving.block;
  const abi::Header blank = {.generation = block.firstGeneration, .sizeClass = block.sizeClass};
  const size_t cellSize = sizeOfClass(block.sizeClass);
  abi::FreeCell* const cells = block.cell(carving.first);
  abi::FreeCell* cell = cells;
  for (uint32_t index = carving.first; index < carving.end; ++index) {
    if (index >= carving.firstBlank) cell->header = blank;
    auto* next = reinterpret_cast<abi::FreeCell*>(reinterpret_cast<std::byte*>(cell) + cellSize);
    cell->next = index + 1 < carving.end ? next : nullptr;
    cell = next;
  }
  --block.carverCount;
  return {.cells = cells, .recycledBytes = (carving.firstBlank - carving.first) * cellSize};
}

/// Consecutive cells of a free list that lie in one block.
struct Run {
  abi::FreeCell* first;
  abi::FreeCell* last;
  uint32_t count;
};

/// Removes the longest run from the front of a list that is not empty.
Run takeRun(abi::FreeCell*& cells) {
  Run run = {.first = cells, .last = cells, .count = 1};
  while (run.last->next && blockStart(run.last->next) == blockStart(run.first)) {
    run.last = run.last->next;
    ++run.count;
  }
  cells = run.last->next;
  return run;
}

void returnRun(const Run& run) {
  Extent& block = blockOf(run.first);
  ClassList& available = availableBlocks[block.sizeClass][block.arena];
  if (!hasCellsToGive(block)) available.pushFront(block);
  run.last->next = std::exchange(block.freeCells, run.first);
  block.freeCount += run.count;
  if (block.occupiedCount() == 0) {
    available.remove(block);
    extentPool.putBack(block);
  } else if (isWorthTrimming(block)) {
    extentPool.offerFreeCells(block);
  }
}

bool isWhollyRetired(const Extent& block) {
  if (block.isLarge() || hasCellsToGive(block) || block.carverCount > 0) return false;
  for (uint32_t index = 0; index < block.carvedCount; ++index)
    if (generationOf(block, index) != 0) return false;
  return true;
}

} // namespace

bool hasBlockAtHand(SizeClass sizeClass) {
  const std::lock_guard lock(heapMutex);
  if (const Extent* block = availableBlocks[sizeClass][arenaOfThisThread()].front())
    return !block->isTrimmed();
  return extentPool.hasIdle(sizeClass);
}

CellBatch takeCells(SizeClass sizeClass) {
  std::unique_lock lock(heapMutex);
  const uint8_t arena = arenaOfThisThread();
  while (Extent* block = takeBlock(sizeClass, arena)) {
    block->arena = arena;
    const CellBatch recycled = takeFreeCells(*block);
    // A trimmed block may turn out to have had only retired cells left.
    if (!recycled.cells && !hasCellsToGive(*block)) continue;
    const Carving carving = recycled.cells ? Carving() : claimCells(*block);
    if (hasCellsToGive(*block)) availableBlocks[sizeClass][arena].pushFront(*block);
    lock.unlock();
    return recycled.cells ? recycled : carve(carving);
  }
  return {};
}

void returnCells(abi::FreeCell* cells) {
  // The walk misses the cache, so it is done outside the lock, a number of runs at a time.
  std::array<Run, 64> runs;
  while (cells) {
    size_t runCount = 0;
    while (cells && runCount < runs.size()) runs[runCount++] = takeRun(cells);
    const std::lock_guard lock(heapMutex);
    for (const Run& run : std::span(runs).first(runCount)) returnRun(run);
  }
}

void sweepRetiredBlocks() {
  const std::lock_guard lock(heapMutex);
  for (int visited = 0; visited < BlocksPerSweep; ++visited) {
    Extent* block = extentPool.nextInUse();
    if (block && isWhollyRetired(*block)) extentPool.retire(*block);
  }
}

} // namespace glen::runtime
