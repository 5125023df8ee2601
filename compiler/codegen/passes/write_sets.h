// LLVM knows of a call only whether it writes memory at all. These say which kinds of memory, by
// their alias tags, so that a loop with a call in it can keep lengths and fields in registers.
#pragma once

#include "codegen/llvm.h"

#include "llvm/Analysis/AliasAnalysis.h"

namespace glen::codegen {

/// Says that, of the memory in use before it is called, `function` writes only what has these tags.
void noteWrites(llvm::Function& function, ArrayRef<llvm::Metadata*> tags);

/// Notes on each function the tags of all that it and its callees write, if those are few and
/// known. A function that frees gets no note, since the cell may then change its type.
struct NoteWriteSets : llvm::PassInfoMixin<NoteWriteSets> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

/// The alias analysis that reads those notes.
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

} // namespace glen::codegen
