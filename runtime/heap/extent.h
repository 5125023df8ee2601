// The unit in which the heap takes memory from the system and gives it back.
#pragma once

#include "runtime/heap/size_classes.h"
#include "runtime/support/intrusive_list.h"

#include <array>
#include <atomic>

namespace glen::runtime {

/// How far into its extent the first cell lies, so that an array's elements start a cache line.
inline constexpr size_t ArrayCellOffset = CacheLineSize - sizeof(abi::ArrayHeader);

/// Blocks are aligned to their size.
inline constexpr size_t BlockSize = 256 * Kibibyte;
inline constexpr size_t PagesPerBlock = BlockSize / PageSize;

/// A bit for each page of a block.
using PageSet = uint64_t;
inline constexpr PageSet AllPages = ~PageSet{0};
static_assert(std::popcount(AllPages) == PagesPerBlock);

/// Describes a run of pages: a block of equal cells, or one large cell. The pages keep their size
/// class for ever, so a header is never reused as anything else. The description lives elsewhere,
/// so that it outlasts their release.
struct Extent {
  std::byte* start;
  size_t size;
  SizeClass sizeClass;
  /// Whose threads take a block's free cells.
  uint8_t arena = 0;
  /// What a new header starts from: no reference into these pages has ever held it, or any above.
  uint16_t firstGeneration = 1;
  /// How many cells, from the first, have had a header since the pages were last released.
  uint32_t initializedCount = 0;
  /// How many cells, from the first, have been handed out since the extent was last empty.
  uint32_t carvedCount = 0;
  /// The carved cells that threads have handed back, other than dormant ones.
  uint32_t freeCount = 0;
  abi::FreeCell* freeCells = nullptr;
  /// How many threads are writing the headers of carved cells, which they do without the lock.
  std::atomic<uint32_t> carverCount = 0;

  /// The free cells that trimming.h has taken out of `freeCells`.
  uint32_t dormantCount = 0;
  /// `occupiedCount()` at the last trim, unless cells have been handed out since.
  uint32_t occupiedAtLastTrim = UINT32_MAX;
  PageSet trimmedPages = 0;
  /// How much of the pool's idle memory is here. It is zero unless the extent is in the idle list.
  size_t idleBytes = 0;

  /// In a list of extents that have the same size class and the same state.
  ListLinks<Extent> classLinks;
  ListLinks<Extent> inUseLinks;
  ListLinks<Extent> idleLinks;

  /// For each trimmed page, what its headers will start from, or zero if its cells are retired.
  std::array<uint16_t, PagesPerBlock> pageGenerations;

  bool isLarge() const { return sizeClass > LastBlockClass; }
  bool isTrimmed() const { return trimmedPages != 0; }

  /// The carved cells that are allocated, retired, or in some thread's free list.
  uint32_t occupiedCount() const { return carvedCount - freeCount - dormantCount; }
  size_t freeBytes() const { return freeCount * sizeOfClass(sizeClass); }

  /// Small cells are mostly objects, which should not straddle cache lines themselves.
  size_t firstCellOffset() const {
    return sizeClass <= LastInlineClass ? CacheLineSize : ArrayCellOffset;
  }

  abi::FreeCell* cell(uint32_t index) const {
    std::byte* address = start + firstCellOffset() + (index * sizeOfClass(sizeClass));
    return reinterpret_cast<abi::FreeCell*>(address);
  }

  /// Only for a block, as is `indexOf`.
  uint32_t cellCount() const { return (size - firstCellOffset()) / sizeOfClass(sizeClass); }

  uint32_t indexOf(const abi::FreeCell* cell) const {
    const uint32_t offset = reinterpret_cast<const std::byte*>(cell) - start - firstCellOffset();
    return offset / static_cast<uint32_t>(sizeOfClass(sizeClass));
  }
};

using ClassList = IntrusiveList<Extent, &Extent::classLinks>;
using InUseList = IntrusiveList<Extent, &Extent::inUseLinks>;
using IdleList = IntrusiveList<Extent, &Extent::idleLinks>;

} // namespace glen::runtime
