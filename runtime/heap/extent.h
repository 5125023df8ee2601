// The unit in which the heap takes memory from the system and gives it back.
#pragma once

#include "runtime/heap/size_classes.h"
#include "runtime/support/intrusive_list.h"

#include <atomic>

namespace glen::runtime {

/// How far into its extent the first cell lies, so that an array's elements start a cache line.
inline constexpr size_t ArrayCellOffset = CacheLineSize - sizeof(abi::ArrayHeader);

/// Describes a run of pages: a block of equal cells, or one large cell. The pages keep their size
/// class for ever, so a header is never reused as anything else. While they are in use, their
/// first word points to this description, which lives elsewhere so that it outlasts their release.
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
  /// The carved cells that threads have handed back.
  uint32_t freeCount = 0;
  abi::FreeCell* freeCells = nullptr;
  /// How many threads are writing the headers of carved cells, which they do without the lock.
  std::atomic<uint32_t> carverCount = 0;

  /// In a list of extents that have the same size class and the same state.
  ListLinks<Extent> classLinks;
  /// In the list of all extents that are in use, or of all that are idle.
  ListLinks<Extent> stateLinks;

  /// The extent in use whose pages begin at `start`.
  static Extent*& at(std::byte* start) { return *reinterpret_cast<Extent**>(start); }

  bool isLarge() const { return sizeClass > LastBlockClass; }

  /// Small cells are mostly objects, which should not straddle cache lines themselves.
  size_t firstCellOffset() const {
    return sizeClass <= LastInlineClass ? CacheLineSize : ArrayCellOffset;
  }

  abi::FreeCell* cell(uint32_t index) const {
    std::byte* address = start + firstCellOffset() + (index * sizeOfClass(sizeClass));
    return reinterpret_cast<abi::FreeCell*>(address);
  }
};

using ClassList = IntrusiveList<Extent, &Extent::classLinks>;
using StateList = IntrusiveList<Extent, &Extent::stateLinks>;

} // namespace glen::runtime
