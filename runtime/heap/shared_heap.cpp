#include "runtime/heap/shared_heap.h"

namespace glen::runtime {
namespace {

uint32_t countUnretiredCells(const Extent& extent) {
  uint32_t count = 0;
  for (uint32_t index = 0; index < extent.carvedCount; ++index)
    if (extent.cell(index)->header.generation != 0) ++count;
  return count;
}

} // namespace

constinit Mutex heapMutex;
constinit ExtentPool extentPool;

uint64_t countCellsHandedOut() {
  const std::lock_guard lock(heapMutex);
  uint64_t count = 0;
  const StateList& extents = extentPool.allInUse();
  for (const Extent* extent = extents.front(); extent; extent = StateList::after(*extent))
    count += countUnretiredCells(*extent) - extent->freeCount;
  return count;
}

} // namespace glen::runtime
