// Objects and small arrays that never outlive their function go on the stack, where LLVM can take
// them apart into registers. Until then, a small object is made and freed by a call.
#pragma once

#include "codegen/llvm.h"

namespace glen::codegen {

/// Marks a function that gives a cell. The attribute's value is the cell's size.
inline constexpr StringRef AllocatesAttribute = "glen-allocates";
/// Marks a function that frees the cell that is its argument.
inline constexpr StringRef FreesAttribute = "glen-frees";
/// Marks a generated drop that takes a few steps, and frees its first argument itself.
inline constexpr StringRef DropsAttribute = "glen-drops";

/// Runs after the inliner, which brings an object's whole life into one function. The calls that
/// make and free the objects that stay on the heap are then inlined too.
struct StackCells : llvm::PassInfoMixin<StackCells> {
  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);

  /// Puts what is on the stack in registers, so that the uses of a cell can be followed.
  llvm::FunctionPassManager expose;
};

} // namespace glen::codegen
