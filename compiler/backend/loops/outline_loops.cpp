// Several of LLVM's analyses take time with the square of the number of loops in a function. So in
// one that has very many, each becomes a function of its own. It runs the same instructions.
#include "backend/loops/loop_tools.h"
#include "backend/loops/passes.h"

#include "llvm/Transforms/Utils/CodeExtractor.h"

namespace glen::backend {
namespace {

constexpr size_t MostLoops = 100;

/// The traps go with the loop, since a check is known by the trap that it branches to.
SmallVector<llvm::BasicBlock*> blocksWithTraps(const llvm::Loop& loop) {
  SmallVector<llvm::BasicBlock*> blocks(loop.blocks());
  SmallVector<llvm::BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (llvm::BasicBlock* exit : exits)
    if (exit->getSinglePredecessor() && llvm::isa<llvm::UnreachableInst>(exit->getTerminator()))
      blocks.push_back(exit);
  return blocks;
}

/// Adds the loops that have very many beside them, at the top or in one loop around them all.
void findCrowded(ArrayRef<llvm::Loop*> siblings, llvm::SmallVectorImpl<llvm::Loop*>& crowded) {
  if (siblings.size() > MostLoops) return llvm::append_range(crowded, siblings);
  for (llvm::Loop* loop : siblings) findCrowded(loop->getSubLoops(), crowded);
}

} // namespace

llvm::PreservedAnalyses OutlineLoops::run(llvm::Module& module,
                                          llvm::ModuleAnalysisManager& /*analyses*/) {
  bool isChanged = false;
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    if (function->size() <= MostLoops || function->hasOptNone()) continue;
    llvm::LoopInfo loops((llvm::DominatorTree(*function)));
    SmallVector<llvm::Loop*> crowded;
    findCrowded(loops.getTopLevelLoops(), crowded);
    if (crowded.empty()) continue;
    auto regions =
        llvm::map_to_vector(crowded, [](llvm::Loop* loop) { return blocksWithTraps(*loop); });
    llvm::CodeExtractorAnalysisCache cache(*function);
    for (ArrayRef<llvm::BasicBlock*> region : regions)
      if (llvm::Function* outlined = llvm::CodeExtractor(region).extractCodeRegion(cache))
        outlined->addFnAttr(llvm::Attribute::NoInline);
    isChanged = true;
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
