// Blocks of equal cells. No thread owns a block: threads take cells in batches, and hand back
// whichever they have freed.
#pragma once

#include "runtime/heap/size_classes.h"

namespace glen::runtime {

struct CellBatch {
  /// Null if the system has no memory to give.
  abi::FreeCell* cells = nullptr;
  /// The size of those among them that had been handed back before.
  size_t recycledBytes = 0;
};

/// Whether a block that the heap already has in memory can give this thread cells of the class.
bool hasBlockAtHand(SizeClass sizeClass);

CellBatch takeCells(SizeClass sizeClass);

/// Takes back a list of free cells, which may be of any blocks.
void returnCells(abi::FreeCell* cells);

/// Looks at a few blocks, and releases any whose cells have all run out of generations. Nothing
/// else would find them, since such a cell is simply left out of the free lists.
void sweepRetiredBlocks();

} // namespace glen::runtime
