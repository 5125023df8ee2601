// Most searches end within a few elements: at the end of a word, or at the next comma. The
// processor predicts such an exit and runs ahead, whereas it must wait for the answer of a vector.
// So a search makes its first tests one by one, and only a long one comes to the vector loop.
#include "backend/loops/passes.h"
#include "backend/loops/search_plan.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Transforms/Utils/LoopPeel.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

constexpr unsigned PeeledIterations = 8;

/// Where an element first passes a pivot is as good as random, so no prediction helps.
bool seeksPivot(const LanePlan& plan) {
  return llvm::any_of(plan.needed(), [&](llvm::Instruction* instruction) {
    auto* comparison = llvm::dyn_cast<llvm::CmpInst>(instruction);
    return comparison && !comparison->isEquality() && plan.formOf(comparison) == Form::Vector &&
           llvm::any_of(comparison->operands(), llvm::IsaPred<llvm::LoadInst>) &&
           llvm::none_of(comparison->operands(), llvm::IsaPred<llvm::Constant>);
  });
}

} // namespace

llvm::PreservedAnalyses PeelSearches::run(llvm::Function& function,
                                          llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  SmallVector<llvm::Loop*> searches;
  for (llvm::Loop* loop : found.loops.getLoopsInPreorder()) {
    std::optional<LanePlan> plan =
        isColdInProfile(*loop, analyses) ? std::nullopt : planSearch(*loop, found);
    if (plan && !seeksPivot(*plan) && llvm::canPeel(loop)) searches.push_back(loop);
  }
  for (llvm::Loop* loop : searches) {
    remarkChange(*loop, format("tests its first {0} elements one by one", PeeledIterations));
    llvm::formLCSSARecursively(*loop->getOutermostLoop(), found.dominators, &found.loops,
                               &found.evolution);
    llvm::ValueToValueMapTy copies;
    llvm::peelLoop(loop, PeeledIterations, /*PeelLast=*/false, &found.loops, &found.evolution,
                   found.dominators, &analyses.getResult<llvm::AssumptionAnalysis>(function),
                   /*PreserveLCSSA=*/true, copies);
  }
  return searches.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
}

} // namespace glen::backend
