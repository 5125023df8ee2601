// What the rest of the runtime needs of the heap, beside the functions in abi.h.
#pragma once

#include "runtime/abi.h"
#include "runtime/heap/size_classes.h"
#include "runtime/process/traps.h"

#include <span>

namespace glen::runtime {

/// The first cell of one of this thread's free lists, or else null.
inline abi::Header* tryTakeFrom(abi::FreeCell*& freeList) {
  abi::FreeCell* cell = freeList;
  if (!cell) return nullptr;
  freeList = cell->next;
  ++glen_thread.allocations;
  return &cell->header;
}

/// A small cell that this thread has at hand, or else null. It makes no call, so a caller that
/// leaves the other cases to a function of their own has no registers to save.
inline abi::Header* tryAllocateSmall(size_t bytes) {
  if (bytes > abi::LargestInlineCell) return nullptr;
  return tryTakeFrom(glen_thread.freeLists[sizeClassFor(bytes)]);
}

/// How much of the cell can be used after a request for `bytes`.
size_t usableSizeFor(size_t bytes);

/// With its header. The cell is not a constant's.
size_t sizeOfCell(const abi::Header& cell);

/// Hands every cell in this thread's free lists back to its block.
void returnThreadCells();

/// The number of cells that are allocated, other than constants'. The objects among them are also
/// counted in `objects`, by type. Other threads must have returned their free cells.
uint64_t countLiveCells(std::span<uint64_t> objects = {});

/// Gives up all the memory and address space that the heap can do without.
void relieveMemoryPressure();

/// Gives the result of `attempt`, which is null when the system refuses memory. After a refusal it
/// makes room and tries once more, and then traps.
template <typename Attempt>
auto* obtainOrTrap(Attempt attempt) {
  if (auto* memory = attempt()) return memory;
  relieveMemoryPressure();
  if (auto* memory = attempt()) return memory;
  trapOutOfMemory();
}

} // namespace glen::runtime
