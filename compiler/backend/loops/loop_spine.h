// The part of a loop that every iteration runs, unless it traps.
#pragma once

#include "backend/llvm.h"

#include "llvm/Analysis/LoopInfo.h"

namespace glen::backend {

/// The branches by which guards choose a fast copy, where the slow one is all but sure to trap.
using SureGuards = DenseSet<const llvm::BranchInst*>;

/// Whether the loop has one way out that is not a trap.
bool hasOneOrdinaryExit(const llvm::Loop& loop);

/// The loop's own blocks, in order, from its header to its first real choice. It leads through
/// checks, through `guards`, and over the inner loops behind them.
SmallVector<llvm::BasicBlock*> findSpine(const llvm::Loop& loop, const llvm::LoopInfo& loops,
                                         const SureGuards& guards);

} // namespace glen::backend
