// The address space that blocks are cut from, and the way from a cell to its block's description.
// Callers hold `heapMutex`.
#pragma once

#include "runtime/heap/extent.h"

namespace glen::runtime {

/// Puts new pages to use as a block; null if the system has no memory to give. `arenaCount` is
/// how many arenas have threads.
Extent* newBlock(SizeClass sizeClass, size_t arenaCount);

Extent& blockOf(const abi::FreeCell* cell);

/// Keeps the system from backing `block` with a huge page, which would fill in the pages that the
/// block has released. Each call is undone by one of `resumeHugePages`.
void suspendHugePages(const Extent& block);
void resumeHugePages(const Extent& block);

} // namespace glen::runtime
