// Finds the iterations of a loop in which its tests of the counter all have known outcomes.
#pragma once

#include "backend/loops/loop_tools.h"

namespace glen::backend {

/// An instruction whose value is known throughout an index set.
struct Decision {
  llvm::Instruction* instruction;
  /// It has this value, less `subtrahend` if there is one.
  llvm::Value* value;
  llvm::Value* subtrahend = nullptr;
};

/// The iterations `first..end`, counted from 0. The bounds are i64s, so they
/// never wrap, and may lie beyond the iterations that the loop runs.
///
/// In a loop over `x` in `0..n`, `x - 1 >= 0` gives `first = 1`, and `min(x + 2, n)` gives
/// `end = n - 2`. In that set the test is true, and the `min` is `x + 2`.
struct IndexSet {
  const llvm::SCEV* first = nullptr;
  const llvm::SCEV* end = nullptr;
  SmallVector<Decision> decisions;
  /// Additions of small constants that cannot overflow in the set.
  SmallVector<llvm::Instruction*> exactSums;
  /// The different limits that `end` comes from, among those that may lie far from the loop's end.
  llvm::SmallDenseSet<const llvm::SCEV*, 2> innerLimits;
};

/// Which side of a limit the set is to be on, where it is not known to be at the loop's start.
enum class Side : uint8_t { Before, After };

/// `lastIteration` is the count of the back edges that the latch takes.
IndexSet findIndexSet(llvm::Loop& loop, const llvm::SCEV* lastIteration, Side side,
                      LoopAnalyses analyses);

} // namespace glen::backend
