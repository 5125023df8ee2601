#include "backend/passes/passes.h"

namespace glen::backend {

llvm::PreservedAnalyses ForgetReturnedArguments::run(llvm::Function& function,
                                                     llvm::FunctionAnalysisManager& /*analyses*/) {
  for (llvm::Argument& argument : function.args())
    if (argument.getType()->isPointerTy()) argument.removeAttr(llvm::Attribute::Returned);
  return llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
