// An unrolled loop is followed by one for the remainder. Where the count is small and differs each
// time, as in `foreach k in starts[row]..starts[row + 1]`, the processor mispredicts the ends of
// both.
#include "backend/loops/loop_tools.h"
#include "backend/loops/passes.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

/// The length of a list or an array does not count. Its load has a range.
bool hasBoundFromData(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::Loop* outer = loop.getParentLoop();
  const llvm::SCEV* count = evolution.getExitCount(&loop, loop.getLoopLatch());
  if (!outer || llvm::isa<llvm::SCEVCouldNotCompute>(count)) return false;
  return llvm::SCEVExprContains(count, [&](const llvm::SCEV* part) {
    const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part);
    const auto* load = unknown ? llvm::dyn_cast<llvm::LoadInst>(unknown->getValue()) : nullptr;
    return load && !load->hasMetadata(llvm::LLVMContext::MD_range) &&
           !outer->isLoopInvariant(load->getPointerOperand());
  });
}

} // namespace

llvm::PreservedAnalyses KeepLoopsRolled::run(llvm::Function& function,
                                             llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  for (llvm::Loop* loop : found.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || isRarelyRun(*loop) ||
        !hasBoundFromData(*loop, found.evolution))
      continue;
    remarkChange(*loop, "is not unrolled, since its bounds are data");
    llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.runtime.disable", 1);
  }
  return llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
