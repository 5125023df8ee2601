// LLVM inlines from the leaves up, so it copies code once for each link of a chain of calls. Going
// down from a function that will not be inlined itself copies it once.
#include "backend/passes/passes.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace glen::backend {
namespace {

/// Whether LLVM would inline the call for being the only one, whatever the callee's size.
bool isSoleCall(const llvm::CallBase& call) {
  llvm::Function* callee = call.getCalledFunction();
  if (!callee || callee->isDeclaration() || !callee->hasLocalLinkage() || !callee->hasOneUse())
    return false;
  bool isRare = call.hasFnAttr(llvm::Attribute::Cold) || call.doesNotReturn() ||
                call.hasFnAttr("function-inline-threshold");
  return !isRare && !call.isNoInline() && llvm::isInlineViable(*callee).isSuccess();
}

void inlineInto(llvm::Function& root, SmallVector<llvm::Function*>& emptied) {
  SmallVector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(root))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) calls.push_back(call);
  while (!calls.empty()) {
    llvm::CallBase* call = calls.pop_back_val();
    if (!isSoleCall(*call)) continue;
    llvm::Function* callee = call->getCalledFunction();
    llvm::InlineFunctionInfo outcome;
    if (!llvm::InlineFunction(*call, outcome, /*MergeAttributes=*/true).isSuccess()) continue;
    llvm::append_range(calls, outcome.InlinedCallSites);
    callee->dropAllReferences();
    emptied.push_back(callee);
  }
}

} // namespace

llvm::PreservedAnalyses InlineSoleCalls::run(llvm::Module& module,
                                             llvm::ModuleAnalysisManager& analyses) {
  // Nothing may still be known of a function when it is erased.
  analyses.invalidate(module, llvm::PreservedAnalyses::none());
  SmallVector<llvm::Function*> emptied;
  for (llvm::Function& function : module)
    if (!function.hasLocalLinkage() && !function.hasOptNone()) inlineInto(function, emptied);
  for (llvm::Function* function : emptied) function->eraseFromParent();
  return llvm::PreservedAnalyses::none();
}

} // namespace glen::backend
