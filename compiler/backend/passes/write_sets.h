// LLVM knows of a call only whether it writes memory at all. These say which kinds of memory, by
// their alias tags, so that a loop with a call in it can keep lengths and fields in registers.
#pragma once

#include "backend/llvm.h"

#include "llvm/Analysis/AliasAnalysis.h"

namespace glen::backend {

/// The alias analysis that reads `WritesMetadata`.
struct WriteSetAliases : llvm::AnalysisInfoMixin<WriteSetAliases> {
  struct Result : llvm::AAResultBase {
    using AAResultBase::getModRefInfo;
    static llvm::ModRefInfo getModRefInfo(const llvm::CallBase* call,
                                          const llvm::MemoryLocation& location, llvm::AAQueryInfo&);
    /// It has no state to go out of date.
    static bool invalidate(llvm::Function&, const llvm::PreservedAnalyses&,
                           llvm::FunctionAnalysisManager::Invalidator&) {
      return false;
    }
  };

  static Result run(llvm::Function&, llvm::FunctionAnalysisManager&) { return Result(); }

  static inline llvm::AnalysisKey Key; // NOLINT(readability-identifier-naming): LLVM's name
};

} // namespace glen::backend
