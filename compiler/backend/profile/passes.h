// The two ends of profile-guided optimization. Both must see a function in the same shape, and in
// one that depends on its own source alone. So they come before anything is inlined or propagated.
#pragma once

#include "backend/backend.h"
#include "backend/llvm.h"

namespace glen::backend {

/// Counts the edges that LLVM's instrumentation chooses. The counters lie in a shared mapping of a
/// file, so they are there however the program ends.
struct CountEdges : llvm::PassInfoMixin<CountEdges> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;

  const Counting* counting;
  /// Receives the functions that are counted.
  PartCounts* layout;
};

/// Weights the branches of each function that has not changed since the profile was made.
struct ApplyProfile : llvm::PassInfoMixin<ApplyProfile> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;

  StringRef indexedProfile;
};

} // namespace glen::backend
