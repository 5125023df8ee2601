// Our own LLVM passes, which run between inlining and the vectorizer.
#pragma once

#include "codegen/llvm.h"

namespace glen::codegen {

/// Turns the few rounds of a loop over a clamped window into straight code.
struct PeelWindows : llvm::PassInfoMixin<PeelWindows> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Gives a loop a fast copy without the checks that one guard before it can vouch for. The slow
/// copy keeps them all, so a loop that will trap still runs up to its trap.
struct CloneLoops : llvm::PassInfoMixin<CloneLoops> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Keeps a small struct in one word while it goes round a loop from one C call to the next.
struct RejoinWords : llvm::PassInfoMixin<RejoinWords> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

} // namespace glen::codegen
