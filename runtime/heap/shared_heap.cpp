#include "runtime/heap/shared_heap.h"

#include "runtime/heap/trimming.h"

namespace glen::runtime {

constinit Mutex heapMutex;
constinit ExtentPool extentPool;

/// A free cell looks like any other, so all are counted, and then the free ones are taken off.
uint64_t countCellsHandedOut(std::span<uint64_t> objects) {
  uint64_t count = 0;
  auto tally = [&](const abi::Header& cell, int64_t change) {
    if (cell.generation == 0 || (cell.sizeClass & ConstantMark)) return;
    count += change;
    const uint32_t number = cell.typeIdOrLength - abi::FirstTypeId;
    if (number < objects.size()) objects[number] += change;
  };
  const std::lock_guard lock(heapMutex);
  const InUseList& extents = extentPool.allInUse();
  for (const Extent* extent = extents.front(); extent; extent = InUseList::after(*extent)) {
    for (uint32_t index = 0; index < extent->carvedCount; ++index)
      if (!isDormant(*extent, index)) tally(extent->cell(index)->header, 1);
    for (const abi::FreeCell* cell = extent->freeCells; cell; cell = cell->next)
      tally(cell->header, -1);
  }
  return count;
}

} // namespace glen::runtime
