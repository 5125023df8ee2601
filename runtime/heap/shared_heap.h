// The part of the heap that all threads share, under one lock.
#pragma once

#include "runtime/heap/extent_pool.h"
#include "runtime/support/mutex.h"

#include <mutex>

namespace glen::runtime {

/// Guards `extentPool`, every extent's description, and the lists of blocks.
extern constinit Mutex heapMutex;
extern constinit ExtentPool extentPool;

/// Set in the size class of a constant's cell, which is never freed and is no leak.
inline constexpr SizeClass ConstantMark = 0x4000;
static_assert(SizeClassCount < ConstantMark);

/// The number of cells that are allocated or in some thread's free lists, other than constants'.
/// Each that is an object also adds one to `objects`, at its type's number, if that has room.
uint64_t countCellsHandedOut(std::span<uint64_t> objects);

} // namespace glen::runtime
