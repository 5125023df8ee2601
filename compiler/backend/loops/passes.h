// Our passes over loops, in the order in which they run. Each expects loops in LLVM's simplified,
// rotated and LCSSA form, and tells of what it does in an optimization remark.
#pragma once

#include "backend/llvm.h"

namespace glen::backend {

/// Hoists the numbers that a loop never changes and can safely load, with their alias tags.
struct HoistLoads : llvm::PassInfoMixin<HoistLoads> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Index-set splitting: gives the iterations in which a test of the counter has one outcome a loop
/// of their own, without the test.
struct SplitIndexSets : llvm::PassInfoMixin<SplitIndexSets> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Gives a loop a fast copy without the checks that one guard before it can vouch for. The slow
/// copy keeps them all, so a loop that will trap still runs up to its trap.
struct CloneLoops : llvm::PassInfoMixin<CloneLoops> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Gives each loop that may be vectorized a copy for AVX2, which runs where the processor has that.
struct CopyLoopsForAvx2 : llvm::PassInfoMixin<CopyLoopsForAvx2> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

/// Runs an inner loop for several iterations of the loop around it at once, in vector lanes.
struct VectorizeOuter : llvm::PassInfoMixin<VectorizeOuter> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Gives a loop whose exits are all counted a copy that has one exit. It needs LCSSA form.
struct MergeCountedExits : llvm::PassInfoMixin<MergeCountedExits> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Turns the branches of a loop that LLVM is to vectorize into selects.
struct FlattenBranches : llvm::PassInfoMixin<FlattenBranches> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Keeps masks in lanes as wide as their comparisons'. It comes last, as LLVM would undo it.
struct WidenMasks : llvm::PassInfoMixin<WidenMasks> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Computes with small numbers in 8 or 16 bits, in the loops that LLVM is to vectorize.
struct NarrowArithmetic : llvm::PassInfoMixin<NarrowArithmetic> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Takes the first few iterations out of each loop that `VectorizeSearches` will take.
struct PeelSearches : llvm::PassInfoMixin<PeelSearches> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Lets a loop that only searches pass over many elements at once.
struct VectorizeSearches : llvm::PassInfoMixin<VectorizeSearches> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Keeps LLVM from unrolling a loop whose bounds are data, as those of a sparse row are.
struct KeepLoopsRolled : llvm::PassInfoMixin<KeepLoopsRolled> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Regroups operators, so that fewer of them wait for the iteration before.
struct ShortenRecurrences : llvm::PassInfoMixin<ShortenRecurrences> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Makes a function of each loop in one that has very many, to keep the time of later passes
/// linear.
struct OutlineLoops : llvm::PassInfoMixin<OutlineLoops> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

} // namespace glen::backend
