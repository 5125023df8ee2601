#include "backend/passes/checks.h"

#include "backend/attributes.h"
#include "runtime/abi.h"

#include "llvm/IR/CFG.h"

namespace glen::backend {

std::optional<CheckKind> failedCheckAt(const llvm::BasicBlock& start) {
  // Loop canonicalization puts a few blocks of its own between a check and its trap.
  constexpr unsigned LongestDetour = 4;
  const llvm::BasicBlock* block = &start;
  for (unsigned step = 0; step < LongestDetour && block->getSingleSuccessor(); ++step) {
    if (llvm::any_of(*block, [](const llvm::Instruction& instruction) {
          return llvm::isa<llvm::CallInst>(instruction) && instruction.mayHaveSideEffects();
        }))
      return std::nullopt;
    block = block->getSingleSuccessor();
  }
  if (!llvm::isa<llvm::UnreachableInst>(block->getTerminator())) return std::nullopt;
  const auto* call = llvm::dyn_cast_or_null<llvm::CallInst>(block->getTerminator()->getPrevNode());
  if (call && call->hasFnAttr(FailsBoundsCheckAttribute)) return CheckKind::Bounds;
  if (call && call->hasFnAttr(FailsGenerationCheckAttribute)) return CheckKind::Generation;
  return std::nullopt;
}

void countChecks(llvm::Module& module, llvm::GlobalVariable& threadState) {
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) {
      llvm::Instruction* branch = block.getTerminator();
      std::optional<CheckKind> kind;
      if (branch->getMetadata(LoopGuardMetadata)) kind = CheckKind::Bounds;
      for (llvm::BasicBlock* successor : llvm::successors(&block))
        if (!kind && branch->getNumSuccessors() > 1) kind = failedCheckAt(*successor);
      if (!kind) continue;
      llvm::IRBuilder<> builder(branch);
      size_t offset = *kind == CheckKind::Bounds ? offsetof(abi::ThreadState, boundsChecks)
                                                 : offsetof(abi::ThreadState, generationChecks);
      llvm::Value* counter = builder.CreatePtrAdd(builder.CreateThreadLocalAddress(&threadState),
                                                  builder.getInt64(offset));
      builder.CreateStore(
          builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), counter), builder.getInt64(1)),
          counter);
    }
  }
}

} // namespace glen::backend
