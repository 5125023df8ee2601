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

/// Gives a cell its next generation, if it has room for `bytes` and a generation to spare after
/// that.
bool tryRenewLargeCell(abi::Header& cell, size_t bytes);

/// For an array that is growing: the largest cell whose memory is idle, if that has room for
/// `bytes`. A list that is built again and again then needs no cell of each size on the way. One
/// cell at most is lent at a time, which bounds what is wasted if its array stays small.
abi::Header* borrowRoomyCell(size_t bytes);

void freeLargeCell(abi::Header* cell);

} // namespace glen::runtime
