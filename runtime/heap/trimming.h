// Giving back the pages of a block that a few surviving cells keep in use.
//
// To *trim* a block is to release each page on which every cell is free or retired. The headers
// there then read as generation zero, which no reference holds. A free cell that has lost its
// header or its link is *dormant*: it is in no list until the block is *revived*, and then gets a
// generation that no reference into its page has held. Callers hold `heapMutex`.
#pragma once

#include "runtime/heap/extent.h"

namespace glen::runtime {

/// Whether a block has lost so many of its cells that to trim it is likely to pay.
bool isWorthTrimming(const Extent& block);

/// Does nothing unless that gives back most of the memory of the free cells.
void trim(Extent& block);

/// Puts the dormant cells of a trimmed block back in its free list.
void revive(Extent& block);

/// Ends the trimmed state, for a block whose headers are all restored or all about to be released.
void forgetTrimming(Extent& block);

bool isDormant(const Extent& block, uint32_t index);

/// The generation of a cell that has had a header, even if that is on a trimmed page.
uint16_t generationOf(const Extent& extent, uint32_t index);

} // namespace glen::runtime
