// Decides whether an inner loop can run ahead, for several iterations of the loop around it.
#pragma once

#include "backend/loops/lane_plan.h"

namespace glen::backend {

struct OuterPlan {
  llvm::Loop& outer() const { return *lanes.region().loop; }

  /// From the outer loop's header to the ordinary exits of `inner`.
  LanePlan lanes;
  llvm::Loop* inner;
  /// The stores of `inner`. Each writes one place in every iteration, so only its last value
  /// counts, and that is in the phi.
  SmallVector<std::pair<llvm::StoreInst*, llvm::PHINode*>, 2> sunkStores;
  /// The loads in lanes that a store of the outer loop might overwrite, with those stores. Each
  /// such store is tested against the addresses that were loaded.
  SmallVector<std::pair<llvm::LoadInst*, SmallVector<llvm::StoreInst*, 2>>, 2> watchedLoads;
  /// Those among them that move one way, so that their first and last addresses bound the rest.
  DenseSet<llvm::LoadInst*> monotonicLoads;
  /// The iterations, of all the inner loops together, after which a batch gives up. Absent if it
  /// cannot run far longer than the program would have.
  std::optional<uint32_t> longestWait;
  /// Whether the innermost loops load some lanes one by one.
  bool gathers = false;
};

/// The plans that are legal and should pay. No two share a loop. It may add phis that nothing uses.
std::vector<OuterPlan> planOuterLoops(llvm::Function& function,
                                      llvm::FunctionAnalysisManager& analyses);
/// The plan for one of those, as its function is now.
std::optional<OuterPlan> planOuterLoop(llvm::Loop& inner, llvm::FunctionAnalysisManager& analyses);

/// Vouches for an outer loop whose traps will be in another function.
void markEarlyExitsAsTraps(llvm::Loop& loop);

/// Whether LLVM's own vectorizer could take an innermost loop, to judge by its phis and exits.
bool suitsLoopVectorizer(llvm::Loop& loop, LoopAnalyses analyses);

} // namespace glen::backend
