#include "runtime/heap/trimming.h"

#include "runtime/heap/chunks.h"
#include "runtime/heap/pages.h"

#include <bitset>
#include <utility>

namespace glen::runtime {
namespace {

/// Only a scan can tell whether survivors lie close together. One is made on that chance each time
/// that they have become fewer by this factor.
constexpr uint32_t ThinningPerScan = 16;
constexpr size_t LeastFreeBytesToTrim = 4 * PageSize;

using CellSet = std::bitset<BlockSize / abi::SmallestCell>;

size_t pageOf(const Extent& block, const void* address) {
  return (static_cast<const std::byte*>(address) - block.start) / PageSize;
}

/// The pages that the `size` bytes from `address` touch.
PageSet pagesOf(const Extent& block, const void* address, size_t size) {
  const size_t first = pageOf(block, address);
  const size_t last = pageOf(block, static_cast<const std::byte*>(address) + size - 1);
  return (AllPages << first) & (AllPages >> (PagesPerBlock - 1 - last));
}

bool touchesTrimmedPage(const Extent& block, const void* address, size_t size) {
  return block.isTrimmed() && (block.trimmedPages & pagesOf(block, address, size)) != 0;
}

/// Zero stands for a generation after the last, since a retired cell must never come back.
uint16_t laterGeneration(uint16_t a, uint16_t b) { return a == 0 || b == 0 ? 0 : std::max(a, b); }

/// The cells that are in the block's own free list, or dormant.
CellSet findFreeCells(const Extent& block) {
  // The list may be in any order, and to follow it through cold memory would wait at every cell.
  for (uint32_t index = 0; index < block.carvedCount; ++index)
    if (!touchesTrimmedPage(block, block.cell(index), 1)) __builtin_prefetch(block.cell(index));
  CellSet freeCells;
  for (const abi::FreeCell* cell = block.freeCells; cell; cell = cell->next)
    freeCells[block.indexOf(cell)] = true;
  if (block.dormantCount == 0) return freeCells;
  for (uint32_t index = 0; index < block.carvedCount; ++index)
    if (isDormant(block, index)) freeCells[index] = true;
  return freeCells;
}

/// The pages that no allocated cell touches, nor any that a thread holds or has yet to carve.
PageSet findVacantPages(const Extent& block, const CellSet& freeCells) {
  const size_t cellSize = sizeOfClass(block.sizeClass);
  PageSet vacant = AllPages;
  for (uint32_t index = 0, count = block.cellCount(); index < count; ++index) {
    const bool isVacant =
        index < block.carvedCount && (freeCells[index] || generationOf(block, index) == 0);
    if (!isVacant) vacant &= ~pagesOf(block, block.cell(index), cellSize);
  }
  return vacant;
}

/// Notes the latest generation on each of `pages`, which still have their headers.
void saveGenerations(Extent& block, PageSet pages) {
  for (size_t page = 0; page < PagesPerBlock; ++page)
    if ((pages >> page) & 1) block.pageGenerations[page] = block.firstGeneration;
  for (uint32_t index = 0; index < block.carvedCount; ++index) {
    const abi::Header& header = block.cell(index)->header;
    const size_t page = pageOf(block, &header);
    uint16_t& saved = block.pageGenerations[page];
    if ((pages >> page) & 1) saved = laterGeneration(saved, header.generation);
  }
}

void pushFreeCell(Extent& block, abi::FreeCell* cell) {
  cell->next = std::exchange(block.freeCells, cell);
  ++block.freeCount;
}

/// Builds the free list again, in address order, from the cells that have not become dormant. A
/// cell that shares a trimmed page with a retired one is retired with it.
void relinkFreeCells(Extent& block, const CellSet& freeCells) {
  block.freeCells = nullptr;
  block.freeCount = 0;
  block.dormantCount = 0;
  for (uint32_t index = block.carvedCount; index-- > 0;) {
    if (!freeCells[index] || generationOf(block, index) == 0) continue;
    if (isDormant(block, index))
      ++block.dormantCount;
    else
      pushFreeCell(block, block.cell(index));
  }
}

void releaseEachRun(const Extent& block, PageSet pages) {
  while (pages != 0) {
    const int first = std::countr_zero(pages);
    std::byte* start = block.start + (first * PageSize);
    const size_t size = std::countr_one(pages >> first) * PageSize;
    releasePages(start, size);
    pages &= ~pagesOf(block, start, size);
  }
}

} // namespace

bool isWorthTrimming(const Extent& block) {
  if (block.freeBytes() < LeastFreeBytesToTrim) return false;
  const uint32_t occupied = block.occupiedCount();
  const uint32_t occupiedBefore = std::min(block.occupiedAtLastTrim, block.carvedCount);
  if (occupied <= occupiedBefore / ThinningPerScan) return true;
  // However far apart the survivors lie, they keep only about this much.
  const size_t keptBytes = occupied * (sizeOfClass(block.sizeClass) + PageSize);
  return occupied <= occupiedBefore / 2 && keptBytes <= block.freeBytes() / 2;
}

void trim(Extent& block) {
  // A cell whose header is still to be written would pass for a retired one.
  if (block.carverCount > 0) return;
  block.occupiedAtLastTrim = block.occupiedCount();
  const CellSet freeCells = findFreeCells(block);
  const PageSet pages = findVacantPages(block, freeCells) & ~block.trimmedPages;
  // A few scattered pages are not worth the system calls, nor the loss of a huge page.
  if (std::popcount(pages) * PageSize <= block.freeBytes() / 2) return;
  if (!block.isTrimmed()) suspendHugePages(block);
  saveGenerations(block, pages);
  block.trimmedPages |= pages;
  relinkFreeCells(block, freeCells);
  releaseEachRun(block, pages);
}

void revive(Extent& block) {
  for (uint32_t index = block.carvedCount; index-- > 0;) {
    if (!isDormant(block, index)) continue;
    abi::FreeCell* cell = block.cell(index);
    cell->header = {.generation = generationOf(block, index), .sizeClass = block.sizeClass};
    pushFreeCell(block, cell);
  }
  forgetTrimming(block);
}

void forgetTrimming(Extent& block) {
  if (block.isTrimmed()) resumeHugePages(block);
  block.trimmedPages = 0;
  block.dormantCount = 0;
}

bool isDormant(const Extent& block, uint32_t index) {
  return touchesTrimmedPage(block, block.cell(index), sizeof(abi::FreeCell)) &&
         generationOf(block, index) != 0;
}

/// Another thread may be raising the generation of a cell that it holds. That race is harmless to
/// callers, who only ask of such a cell whether it has reached zero, which is final.
[[clang::no_sanitize("thread")]] uint16_t generationOf(const Extent& extent, uint32_t index) {
  const abi::Header& header = extent.cell(index)->header;
  if (!touchesTrimmedPage(extent, &header, sizeof(header))) return header.generation;
  return extent.pageGenerations[pageOf(extent, &header)];
}

} // namespace glen::runtime
