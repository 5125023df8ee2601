// The part of the heap that all threads share, under one lock.
#pragma once

#include "runtime/heap/extent_pool.h"
#include "runtime/support/mutex.h"

#include <mutex>

namespace glen::runtime {

/// Guards `extentPool`, every extent's description, and the lists of blocks.
extern constinit Mutex heapMutex;
extern constinit ExtentPool extentPool;

/// The number of cells that are allocated or in some thread's free lists.
uint64_t countCellsHandedOut();

} // namespace glen::runtime
