#include "runtime/heap/large_cells.h"

#include "runtime/heap/pages.h"
#include "runtime/heap/shared_heap.h"

#include <optional>

namespace glen::runtime {
namespace {

/// The class of a large cell gives the size of its whole extent.
SizeClass largeClassFor(size_t bytes) { return sizeClassFor(bytes + ArrayCellOffset); }

/// While a large cell is in use, the first word of its pages points to their description.
Extent*& descriptionAt(std::byte* start) { return *reinterpret_cast<Extent**>(start); }

std::byte* mapLargeCell(size_t size) {
  if (size < HugePageSize) return mapPages(size);
  std::byte* start = mapAlignedPages(size);
  if (start) preferHugePages(start, size);
  return start;
}

Extent* newExtent(SizeClass sizeClass) {
  const size_t size = sizeOfClass(sizeClass);
  std::byte* start = mapLargeCell(size);
  if (!start) return nullptr;
  Extent* extent = extentPool.adopt(start, size, sizeClass);
  if (!extent) unmapPages(start, size);
  return extent;
}

/// Memory that is already there is worth taking even at twice the size.
std::optional<SizeClass> findIdleClass(SizeClass least) {
  for (unsigned step = 0; step <= StepsPerDoubling; ++step)
    if (extentPool.hasIdle(least + step)) return least + step;
  return std::nullopt;
}

Extent* takeExtent(SizeClass sizeClass) {
  if (const auto idleClass = findIdleClass(sizeClass)) return extentPool.takeIdle(*idleClass);
  if (Extent* extent = extentPool.takeReleased(sizeClass)) return extent;
  return newExtent(sizeClass);
}

abi::Header* cellIn(Extent& extent) {
  descriptionAt(extent.start) = &extent;
  abi::Header& header = extent.cell(0)->header;
  if (extent.initializedCount == 0)
    header = {.generation = extent.firstGeneration, .sizeClass = extent.sizeClass};
  extent.initializedCount = 1;
  extent.carvedCount = 1;
  return &header;
}

/// The cell that `borrowRoomyCell` gave, until its array fills half of it or is freed.
constinit abi::Header* lentCell = nullptr;

void endLoanIfRepaid(size_t bytes) {
  if (bytes >= sizeOfClass(lentCell->sizeClass) / 2) lentCell = nullptr;
}

} // namespace

size_t largeCellSizeFor(size_t bytes) {
  return sizeOfClass(largeClassFor(bytes)) - ArrayCellOffset;
}

bool hasIdleLargeCell(size_t bytes) {
  const std::lock_guard lock(heapMutex);
  return findIdleClass(largeClassFor(bytes)).has_value();
}

abi::Header* allocateLargeCell(size_t bytes) {
  const std::lock_guard lock(heapMutex);
  Extent* extent = takeExtent(largeClassFor(bytes));
  return extent ? cellIn(*extent) : nullptr;
}

bool tryRenewLargeCell(abi::Header& cell, size_t bytes) {
  if (largeClassFor(bytes) > cell.sizeClass || cell.generation >= UINT16_MAX - 1) return false;
  const std::lock_guard lock(heapMutex);
  ++cell.generation;
  if (&cell == lentCell) endLoanIfRepaid(bytes);
  return true;
}

abi::Header* borrowRoomyCell(size_t bytes) {
  const std::lock_guard lock(heapMutex);
  if (lentCell) return nullptr;
  for (SizeClass sizeClass = SizeClassCount - 1; sizeClass >= largeClassFor(bytes); --sizeClass) {
    Extent* extent = extentPool.takeIdle(sizeClass);
    if (!extent) continue;
    abi::Header* cell = cellIn(*extent);
    // An array needs a generation to spare.
    if (cell->generation == UINT16_MAX) {
      extentPool.retire(*extent);
      continue;
    }
    lentCell = cell;
    endLoanIfRepaid(bytes);
    return cell;
  }
  return nullptr;
}

void freeLargeCell(abi::Header* cell) {
  const std::lock_guard lock(heapMutex);
  Extent& extent = *descriptionAt(reinterpret_cast<std::byte*>(cell) - ArrayCellOffset);
  if (cell == lentCell) lentCell = nullptr;
  if (++cell->generation == 0) return extentPool.retire(extent);
  extentPool.putBack(extent);
}

} // namespace glen::runtime
