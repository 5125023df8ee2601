// The attributes by which the translation tells our passes what the lowered IR knows.
#pragma once

#include "support/common.h"

namespace glen::backend {

/// Marks a function that gives an object's cell. Its value is the cell's size.
inline constexpr StringRef TakesCellAttribute = "glen-takes-cell";
/// Marks a function that puts the cell that is its argument on a free list.
inline constexpr StringRef ReturnsCellAttribute = "glen-returns-cell";
/// Marks a function that takes a capacity and an element size, and gives an array's cell.
inline constexpr StringRef AllocatesArrayAttribute = "glen-allocates-array";
/// Marks a function of the runtime that frees the cell that is its argument.
inline constexpr StringRef FreesAttribute = "glen-frees";
/// Marks a generated drop that takes a few steps, and frees its first argument itself.
inline constexpr StringRef DropsAttribute = "glen-drops";

/// Marks a function that may be on the stack many times over.
inline constexpr StringRef RecursiveAttribute = "glen-recursive";
/// Marks a pointer parameter that its function neither keeps nor frees.
inline constexpr StringRef BorrowedAttribute = "glen-borrowed";

/// These mark the traps that checks branch to.
inline constexpr StringRef FailsBoundsCheckAttribute = "glen-fails-bounds-check";
inline constexpr StringRef FailsGenerationCheckAttribute = "glen-fails-generation-check";

/// The metadata of a function, or of a call, that lists the alias tags of all that it writes.
inline constexpr StringRef WritesMetadata = "glen.writes";

} // namespace glen::backend
