// Objects and small arrays that never outlive their function go on the stack, where LLVM can take
// them apart into registers. Until then, a small object is made and freed by a call.
#pragma once

#include "backend/llvm.h"

namespace glen::backend {

/// Runs after the inliner, which brings an object's whole life into one function. The calls that
/// make and free the objects that stay on the heap are then inlined too.
struct StackCells : llvm::PassInfoMixin<StackCells> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);

  /// Puts what is on the stack in registers, so that the uses of a cell can be followed.
  llvm::FunctionPassManager expose;
};

} // namespace glen::backend
