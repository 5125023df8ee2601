// A loop over a clamped window, such as `max(x - 1, 0)..min(x + 2, n)`, runs only a few iterations,
// but LLVM sees an unknown count and prepares it for many. Peeling those iterations is right
// whatever the count turns out to be, so the estimate here needs no proof.
#include "backend/passes/checks.h"
#include "backend/passes/passes.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopPeel.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

using llvm::SCEV;
using Values = SmallVector<const SCEV*, 4>;

constexpr int64_t WidestWindow = 5;
/// The most instructions that peeling one loop may add.
constexpr size_t Budget = 700;

/// The values that an expression has, as `int`s, for each choice that its clamps could make.
Values unclamped(llvm::ScalarEvolution& evolution, const SCEV* value) {
  constexpr size_t MostChoices = 8;
  // Operands are shared, so an expression may be exponentially larger than its code.
  constexpr size_t LargestExpression = 64;
  if (value->getExpressionSize() > LargestExpression) return {};
  if (const auto* cast = llvm::dyn_cast<llvm::SCEVIntegralCastExpr>(value))
    return unclamped(evolution, cast->getOperand());
  llvm::Type* int32 = llvm::Type::getInt32Ty(evolution.getContext());
  Values choices;
  if (llvm::isa<llvm::SCEVMinMaxExpr>(value)) {
    for (const SCEV* operand : value->operands()) choices.append(unclamped(evolution, operand));
  } else if (llvm::isa<llvm::SCEVAddExpr>(value)) {
    choices.push_back(evolution.getZero(int32));
    for (const SCEV* operand : value->operands()) {
      Values terms = unclamped(evolution, operand);
      for (const SCEV* sum : std::exchange(choices, {}))
        for (const SCEV* term : terms) choices.push_back(evolution.getAddExpr(sum, term));
      choices.truncate(std::min(choices.size(), MostChoices));
    }
  } else {
    choices.push_back(evolution.getTruncateOrSignExtend(value, int32));
  }
  return choices;
}

/// The number of iterations where no clamp has any effect, or 0 if that is not a small constant.
unsigned windowOf(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::ICmpInst* test = loop.getLatchCmpInst();
  if (!test || !test->getOperand(0)->getType()->isIntegerTy()) return 0;
  const auto* next = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(test->getOperand(0)));
  const SCEV* limit = evolution.getSCEV(test->getOperand(1));
  if (!next || next->getLoop() != &loop || !next->getStepRecurrence(evolution)->isOne()) return 0;

  Values firsts = unclamped(evolution, next->getStart());
  Values limits = unclamped(evolution, limit);
  if (firsts.size() == 1 && limits.size() == 1) return 0;
  int64_t widest = 0;
  for (const SCEV* first : firsts) {
    for (const SCEV* end : limits) {
      std::optional<llvm::APInt> gap = evolution.computeConstantDifference(end, first);
      if (gap && !llvm::isa<llvm::SCEVConstant>(end))
        widest = std::max(widest, gap->getSExtValue() + 1);
    }
  }
  return widest <= WidestWindow ? widest : 0;
}

} // namespace

llvm::PreservedAnalyses PeelWindows::run(llvm::Function& function,
                                         llvm::FunctionAnalysisManager& analyses) {
  llvm::LoopInfo& loops = analyses.getResult<llvm::LoopAnalysis>(function);
  llvm::ScalarEvolution& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  llvm::DominatorTree& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
  bool isChanged = false;
  SmallVector<llvm::Loop*, 4> outermostFirst = loops.getLoopsInPreorder();
  for (llvm::Loop* loop : llvm::reverse(outermostFirst)) {
    unsigned iterations = windowOf(*loop, evolution);
    size_t size = 0;
    for (const llvm::BasicBlock* block : loop->blocks()) size += block->size();
    if (iterations == 0 || size * iterations > Budget || !llvm::canPeel(loop)) continue;
    llvm::ValueToValueMapTy copies;
    llvm::peelLoop(loop, iterations, /*PeelLast=*/false, &loops, &evolution, dominators,
                   &analyses.getResult<llvm::AssumptionAnalysis>(function), /*PreserveLCSSA=*/true,
                   copies);
    markRarelyRun(*loop);
    isChanged = true;
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
