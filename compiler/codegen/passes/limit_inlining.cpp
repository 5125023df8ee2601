// LLVM inlines a function into its only caller whatever its size, so a whole program can end up in
// `main`. That gains nothing past a point, and passes take more than linear time on what results.
#include "codegen/passes/passes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"

namespace glen::codegen {
namespace {

/// In instructions, before any are optimized away.
constexpr size_t LargestCaller = 2500;
/// What is this small is inlined for its own sake.
constexpr size_t SmallCallee = 100;

} // namespace

llvm::PreservedAnalyses LimitInlining::run(llvm::Module& module,
                                           llvm::ModuleAnalysisManager& analyses) {
  DenseMap<const llvm::Function*, size_t> sizes;
  for (llvm::CallGraphNode* node :
       llvm::post_order(&analyses.getResult<llvm::CallGraphAnalysis>(module))) {
    llvm::Function* caller = node->getFunction();
    if (!caller) continue;
    size_t size = caller->getInstructionCount();
    for (llvm::Instruction& instruction : llvm::instructions(*caller)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || !callee->hasOneUse() || call->isNoInline()) continue;
      size_t added = sizes.lookup(callee);
      bool isWanted = added <= SmallCallee ||
                      callee->hasFnAttribute(llvm::Attribute::AlwaysInline) ||
                      callee->hasFnAttribute(llvm::Attribute::InlineHint);
      if (isWanted || size + added <= LargestCaller)
        size += added;
      else
        call->setIsNoInline();
    }
    sizes[caller] = size;
  }
  return llvm::PreservedAnalyses::all();
}

} // namespace glen::codegen
