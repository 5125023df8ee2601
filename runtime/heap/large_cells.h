// Cells too large to share a block.
#pragma once

#include "runtime/abi.h"

namespace glen::runtime {

/// The size of the cell that a request for `bytes` is sure to get.
size_t largeCellSizeFor(size_t bytes);

/// Whether a request for `bytes` can be met without taking memory from the system.
bool hasIdleLargeCell(size_t bytes);

/// Gives null if the system has no memory to give. `bytes` is at most `LargestCell`.
abi::Header* allocateLargeCell(size_t bytes);

void freeLargeCell(abi::Header* cell);

} // namespace glen::runtime
