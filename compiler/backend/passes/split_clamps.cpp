// In a loop over `x` with an inner loop over `max(x - 1, 0)..min(x + 2, n)`, the clamps bite only
// in the first and last few iterations. Splitting those off leaves an interior whose inner loops
// have constant counts, so that they unroll, and the loop over `x` can be vectorized.
#include "backend/passes/checks.h"
#include "backend/passes/passes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopConstrainer.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

using llvm::SCEV;

/// The most instructions that a loop may have, since splitting makes three of it.
constexpr size_t LargestLoop = 400;
constexpr const char* SplitAttribute = "glen.loop.split";

/// `max` or `min` of `counter + offset` and a limit that the loop does not change.
struct Clamp {
  llvm::MinMaxIntrinsic* call;
  int64_t offset;
  const SCEV* limit;
};

class ClampSplitter {
public:
  ClampSplitter(llvm::Function& function, llvm::FunctionAnalysisManager& analyses)
      : loops_(analyses.getResult<llvm::LoopAnalysis>(function)),
        dominators_(analyses.getResult<llvm::DominatorTreeAnalysis>(function)),
        evolution_(analyses.getResult<llvm::ScalarEvolutionAnalysis>(function)),
        int64_(llvm::Type::getInt64Ty(function.getContext())) {}

  /// Outer loops come first, so that only the interior of a nest is split again.
  bool run() {
    bool isChanged = false;
    for (llvm::Loop* loop : loops_.getLoopsInPreorder()) isChanged |= split(*loop);
    return isChanged;
  }

private:
  bool split(llvm::Loop& loop) {
    size_t size = 0;
    for (const llvm::BasicBlock* block : loop.blocks()) size += block->size();
    llvm::PHINode* counter = loop.isInnermost() || !loop.isLoopSimplifyForm()
                                 ? nullptr
                                 : loop.getInductionVariable(evolution_);
    if (!counter || !counter->getType()->isIntegerTy(32) || size > LargestLoop ||
        isInSplitOffPart(loop))
      return false;
    SmallVector<Clamp> clamps = findClamps(loop, *counter);
    if (clamps.empty()) return false;

    const char* failure = nullptr;
    auto structure = llvm::LoopStructure::parseLoopStructure(
        evolution_, loop, /*AllowUnsignedLatchCond=*/true, failure);
    auto* step = structure ? llvm::dyn_cast<llvm::ConstantInt>(structure->IndVarStep) : nullptr;
    if (!step || !step->isOne() ||
        structure->IndVarBase != counter->getIncomingValueForBlock(loop.getLoopLatch()))
      return false;
    auto isNonNegative = [&](llvm::Value* value) {
      return evolution_.isKnownNonNegative(evolution_.getSCEV(value));
    };
    if (!structure->IsSignedPredicate &&
        !(isNonNegative(structure->IndVarStart) && isNonNegative(structure->LoopExitAt)))
      return false;
    auto onNewLoop = [](llvm::Loop* /*added*/, bool /*isSubloop*/) {};
    llvm::LoopConstrainer constrainer(loop, loops_, onNewLoop, *structure, evolution_, dominators_,
                                      counter->getType(), interiorOf(*structure, clamps));
    if (!constrainer.run()) return false;

    for (const Clamp& clamp : clamps) {
      llvm::IRBuilder<> builder(clamp.call);
      clamp.call->replaceAllUsesWith(builder.CreateNSWAdd(
          counter, llvm::ConstantInt::getSigned(counter->getType(), clamp.offset)));
    }
    evolution_.forgetTopmostLoop(&loop);
    return true;
  }

  static bool isInSplitOffPart(const llvm::Loop& loop) {
    return isSplitOff(loop) || (loop.getParentLoop() && isInSplitOffPart(*loop.getParentLoop()));
  }

  SmallVector<Clamp> findClamps(const llvm::Loop& loop, llvm::PHINode& counter) {
    SmallVector<Clamp> clamps;
    for (llvm::BasicBlock* block : loop.blocks()) {
      for (llvm::Instruction& instruction : *block) {
        auto* call = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction);
        if (!call || call->getType() != counter.getType() || call->use_empty()) continue;
        for (unsigned side : {0U, 1U}) {
          auto offset = evolution_.computeConstantDifference(
              evolution_.getSCEV(call->getOperand(side)), evolution_.getSCEV(&counter));
          const SCEV* limit = evolution_.getSCEV(call->getOperand(1 - side));
          bool isOrdered = call->isSigned() || evolution_.isKnownNonNegative(limit);
          if (offset && isOrdered && evolution_.isAvailableAtLoopEntry(limit, &loop))
            clamps.push_back({call, offset->getSExtValue(), limit});
        }
      }
    }
    return clamps;
  }

  /// The iterations in which no clamp has any effect and no offset wraps, within those that the
  /// loop runs.
  llvm::LoopConstrainer::SubRanges interiorOf(const llvm::LoopStructure& structure,
                                              ArrayRef<Clamp> clamps) {
    auto wide = [&](const SCEV* value) { return evolution_.getSignExtendExpr(value, int64_); };
    auto constant = [&](int64_t value) {
      return evolution_.getConstant(int64_, value, /*isSigned=*/true);
    };
    const SCEV* first = wide(evolution_.getSCEV(structure.IndVarStart));
    const SCEV* end = wide(evolution_.getSCEV(structure.LoopExitAt));
    const SCEV* low = first;
    const SCEV* high = end;
    for (const Clamp& clamp : clamps) {
      const SCEV* least = constant(clamp.call->isSigned() ? INT32_MIN : 0);
      const SCEV* greatest = constant(INT32_MAX);
      (clamp.call->isMax() ? least : greatest) = wide(clamp.limit);
      low = evolution_.getSMaxExpr(low, evolution_.getAddExpr(least, constant(-clamp.offset)));
      high =
          evolution_.getSMinExpr(high, evolution_.getAddExpr(greatest, constant(1 - clamp.offset)));
    }
    llvm::Type* narrow = structure.IndVarStart->getType();
    return {evolution_.getTruncateExpr(evolution_.getSMinExpr(low, end), narrow),
            evolution_.getTruncateExpr(evolution_.getSMaxExpr(high, first), narrow)};
  }

  llvm::LoopInfo& loops_;
  llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  llvm::Type* int64_;
};

} // namespace

llvm::PreservedAnalyses SplitClamps::run(llvm::Function& function,
                                         llvm::FunctionAnalysisManager& analyses) {
  auto hasClamp = [](const llvm::BasicBlock& block) {
    return llvm::any_of(block, llvm::IsaPred<llvm::MinMaxIntrinsic>);
  };
  if (function.hasFnAttribute(SplitAttribute) || llvm::none_of(function, hasClamp))
    return llvm::PreservedAnalyses::all();
  function.addFnAttr(SplitAttribute);
  prepare.run(function, analyses);
  ClampSplitter(function, analyses).run();
  return llvm::PreservedAnalyses::none();
}

} // namespace glen::backend
