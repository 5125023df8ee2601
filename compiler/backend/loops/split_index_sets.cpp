// A stencil tests or clamps its neighbours' indices, and those tests matter only at the borders.
// Without them the inner loops unroll, and the loop over the interior can be vectorized.
//
// The iterations are dealt out, in their order, to copies of the loop that run one after another.
// So nothing is reordered, and a copy differs from the loop only in values that are known there.
#include "backend/loops/index_set.h"
#include "backend/loops/passes.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::SCEV;
using llvm::Value;

/// The most instructions that a loop may have, since splitting makes three of it.
constexpr size_t LargestLoop = 400;
/// With fewer iterations than this, a loop has no interior to speak of.
constexpr uint64_t ShortestLoop = 12;

class IndexSetSplitter {
public:
  explicit IndexSetSplitter(LoopAnalyses analyses)
      : analyses_(analyses), evolution_(analyses.evolution) {}

  /// Outer loops come first, and only the interior of a nest is split again.
  void splitNest(llvm::Loop& loop) {
    llvm::Loop* interior = split(loop, Side::Before);
    for (llvm::Loop* inner : llvm::to_vector((interior ? *interior : loop).getSubLoops()))
      splitNest(*inner);
  }

  bool isChanged() const { return isChanged_; }

private:
  /// Null unless the latch counts the iterations, and the loop is worth its copies.
  const SCEV* lastIterationOf(llvm::Loop& loop) {
    if (!loop.isLoopSimplifyForm() || !loop.isRotatedForm() || !loop.isSafeToClone() ||
        sizeOf(loop) > LargestLoop || hasCall(loop) ||
        !llvm::isa<llvm::BranchInst>(loop.getLoopLatch()->getTerminator()))
      return nullptr;
    const SCEV* last = evolution_.getExitCount(&loop, loop.getLoopLatch());
    bool isCounted = canExpandBefore(last, loop, evolution_) &&
                     evolution_.getTypeSizeInBits(last->getType()) <= 64;
    return isCounted && evolution_.getUnsignedRangeMax(last).uge(ShortestLoop) ? last : nullptr;
  }

  /// Gives the copy for the index set, if there is one. `loop` is left with the iterations after
  /// it.
  llvm::Loop* split(llvm::Loop& loop, Side side) {
    const SCEV* last = lastIterationOf(loop);
    if (!last) return nullptr;
    IndexSet set = findIndexSet(loop, last, side, analyses_);
    if (set.decisions.empty()) return nullptr;
    remarkChange(loop, "is split where a test of its counter changes");
    isChanged_ = true;

    // The last iteration stays with the loop itself, so only that leaves by its latch.
    llvm::IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
    auto within = [&](Value* iteration, Value* lowest, Value* highest) {
      return builder.CreateBinaryIntrinsic(
          llvm::Intrinsic::umin, highest,
          builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, iteration, lowest));
    };
    // A limit that no iteration would have used may be poison.
    auto expand = [&](const SCEV* value) {
      return builder.CreateFreeze(expandBefore(value, loop, evolution_));
    };
    Value* most = builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, builder.CreateZExt(expand(last), builder.getInt64Ty()),
        builder.getInt64(INT32_MAX));
    Value* first = set.first->isZero() ? builder.getInt64(0)
                                       : within(expand(set.first), builder.getInt64(0), most);
    Value* length = builder.CreateSub(within(expand(set.end), first, most), first);

    if (!set.first->isZero()) {
      llvm::Loop& border = runFirst(loop, first, {});
      if (llvm::isa<llvm::SCEVConstant>(set.first)) markRarelyRun(border);
    }
    llvm::Loop& interior = runFirst(loop, length, set);
    // Where there is a near border, any limit that follows is taken to be the far one.
    if (set.innerLimits.empty() || !set.first->isZero() || side == Side::After)
      markRarelyRun(loop);
    else if (set.innerLimits.size() == 1 && loop.isInnermost())
      split(loop, Side::After);
    return &interior;
  }

  /// Puts a copy before the loop, which takes over its first `count` iterations.
  llvm::Loop& runFirst(llvm::Loop& loop, Value* count, const IndexSet& set) {
    llvm::formLCSSARecursively(loop, analyses_.dominators, &analyses_.loops, &evolution_);
    evolution_.forgetTopmostLoop(&loop);
    LoopCopy copy(loop, analyses_, ".split");
    BasicBlock* rest = copy.choice->getSingleSuccessor();
    llvm::IRBuilder<> builder(copy.choice->getTerminator());
    count = builder.CreateTrunc(count, builder.getInt32Ty());
    llvm::ReplaceInstWithInst(copy.choice->getTerminator(),
                              llvm::BranchInst::Create(copy.preheader, rest,
                                                       builder.CreateIsNotNeg(builder.CreateAdd(
                                                           count, builder.getInt32(-1)))));
    BasicBlock* latch = copy.loop->getLoopLatch();
    for (llvm::PHINode& phi : loop.getHeader()->phis()) {
      llvm::PHINode* resumed = llvm::PHINode::Create(phi.getType(), 2, "", rest->begin());
      resumed->addIncoming(phi.getIncomingValueForBlock(rest), copy.choice);
      resumed->addIncoming(copy[phi.getIncomingValueForBlock(loop.getLoopLatch())], latch);
      phi.setIncomingValueForBlock(rest, resumed);
    }
    countTo(count, *copy.loop, *copy.preheader, *rest);
    apply(set, copy);

    analyses_.dominators.recalculate(*rest->getParent());
    for (llvm::Loop* each : {copy.loop, &loop}) {
      llvm::simplifyLoop(each, &analyses_.dominators, &analyses_.loops, &evolution_, nullptr,
                         nullptr,
                         /*PreserveLCSSA=*/false);
    }
    llvm::formLCSSARecursively(*copy.loop, analyses_.dominators, &analyses_.loops, &evolution_);
    return *copy.loop;
  }

  /// Makes the latch leave for `exit` after `count` iterations, which is at least 1.
  static void countTo(Value* count, llvm::Loop& loop, BasicBlock& preheader, BasicBlock& exit) {
    BasicBlock* latch = loop.getLoopLatch();
    auto* branch = llvm::cast<llvm::BranchInst>(latch->getTerminator());
    llvm::IRBuilder<> builder(loop.getHeader(), loop.getHeader()->begin());
    llvm::PHINode* done = builder.CreatePHI(count->getType(), 2);
    builder.SetInsertPoint(branch);
    Value* next =
        builder.CreateAdd(done, builder.getInt32(1), "", /*HasNUW=*/true, /*HasNSW=*/true);
    done->addIncoming(builder.getInt32(0), &preheader);
    done->addIncoming(next, latch);
    unsigned leaving = branch->getSuccessor(0) == loop.getHeader() ? 1 : 0;
    branch->getSuccessor(leaving)->removePredecessor(latch, /*KeepOneInputPHIs=*/true);
    branch->setSuccessor(leaving, &exit);
    branch->setCondition(builder.CreateICmp(
        leaving == 0 ? llvm::ICmpInst::ICMP_SGE : llvm::ICmpInst::ICMP_SLT, next, count));
  }

  static void apply(const IndexSet& set, const LoopCopy& copy) {
    for (llvm::Instruction* sum : set.exactSums)
      llvm::cast<llvm::Instruction>(copy[sum])->setHasNoSignedWrap();
    // The map follows a replacement, so a decision sees those before it.
    for (const Decision& decision : set.decisions) {
      auto* instruction = llvm::cast<llvm::Instruction>(copy[decision.instruction]);
      Value* value = copy[decision.value];
      if (decision.subtrahend)
        value = llvm::IRBuilder<>(instruction).CreateSub(value, copy[decision.subtrahend]);
      instruction->replaceAllUsesWith(value);
    }
  }

  LoopAnalyses analyses_;
  llvm::ScalarEvolution& evolution_;
  bool isChanged_ = false;
};

} // namespace

llvm::PreservedAnalyses SplitIndexSets::run(llvm::Function& function,
                                            llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  SmallVector<llvm::Loop*> nests(found.loops.begin(), found.loops.end());
  llvm::erase_if(nests, [&](llvm::Loop* loop) { return isColdInProfile(*loop, analyses); });
  IndexSetSplitter splitter(found);
  for (llvm::Loop* nest : nests) splitter.splitNest(*nest);
  return splitter.isChanged() ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
