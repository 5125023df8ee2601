// An inner loop whose iterations depend on one another leaves the processor idle. If the iterations
// of the loop around it are independent arithmetic, a new loop runs them many at a time, in vector
// lanes, and the original one finishes what is left.
#include "backend/passes/lane_builder.h"
#include "backend/passes/passes.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::PHINode;

/// The most instructions that a nest may have. In a larger one, lanes would wait too much on
/// others.
constexpr size_t LargestNest = 150;

class OuterVectorizer {
public:
  OuterVectorizer(llvm::Loop& loop, llvm::LoopInfo& loops, llvm::ScalarEvolution& evolution,
                  unsigned lanes)
      : loop_(loop), evolution_(evolution), lanes_(lanes), builder_(loop.getHeader()->getContext()),
        body_(builder_, loops, lanes) {}

  bool run() {
    if (!hasShape() || !llvm::all_of(loop_.getHeader()->phis(),
                                     [&](PHINode& phi) { return stepOf(phi) || isSum(phi); }))
      return false;
    const llvm::SCEV* backEdges = evolution_.getBackedgeTakenCount(&loop_);
    llvm::SCEVExpander expander(evolution_, "lanes");
    llvm::Instruction* entry = loop_.getLoopPreheader()->getTerminator();
    if (llvm::isa<llvm::SCEVCouldNotCompute>(backEdges) ||
        !expander.isSafeToExpandAt(backEdges, entry) ||
        backEdges->getType()->getIntegerBitWidth() < 16)
      return false;
    emit(expander.expandCodeFor(backEdges, nullptr, entry->getIterator()));
    return true;
  }

private:
  bool hasShape() const {
    if (loop_.getSubLoops().size() != 1 || !loop_.isLoopSimplifyForm() ||
        loop_.getExitingBlock() != loop_.getLoopLatch())
      return false;
    llvm::Loop& inner = *loop_.getSubLoops().front();
    // An inner loop with a known count is left to LLVM, which can unroll or vectorize it.
    if (!inner.isInnermost() || !inner.isLoopSimplifyForm() ||
        evolution_.hasLoopInvariantBackedgeTakenCount(&inner))
      return false;
    size_t size = 0;
    for (BasicBlock* block : loop_.blocks()) {
      size += block->size();
      if (!llvm::all_of(*block, LaneBuilder::canWiden)) return false;
    }
    return size <= LargestNest;
  }

  /// Null unless the phi is a counter.
  llvm::ConstantInt* stepOf(PHINode& phi) const {
    if (!phi.getType()->isIntegerTy()) return nullptr;
    const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(&phi));
    if (!counter || counter->getLoop() != &loop_) return nullptr;
    const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(counter->getStepRecurrence(evolution_));
    return step ? step->getValue() : nullptr;
  }

  /// Integers wrap, so their sum is the same in any order. Nothing else may see it on the way.
  bool isSum(PHINode& phi) const {
    auto* next =
        llvm::dyn_cast<llvm::Instruction>(phi.getIncomingValueForBlock(loop_.getLoopLatch()));
    auto isElsewhere = [&](llvm::User* user) {
      return user == &phi || !loop_.contains(llvm::cast<llvm::Instruction>(user));
    };
    return next && next->getOpcode() == llvm::Instruction::Add && phi.hasOneUse() &&
           phi.user_back() == next && llvm::all_of(next->users(), isElsewhere);
  }

  llvm::Value* firstLanesOf(PHINode& phi, llvm::Value* first) {
    llvm::Type* type = body_.widen(phi.getType());
    llvm::ConstantInt* step = stepOf(phi);
    if (!step)
      return builder_.CreateInsertElement(llvm::Constant::getNullValue(type), first, uint64_t{0});
    auto offsets = llvm::map_to_vector(llvm::seq(lanes_), [&](unsigned lane) {
      return llvm::ConstantInt::get(phi.getType(), step->getValue() * lane);
    });
    return builder_.CreateAdd(body_.vectorOf(first), llvm::ConstantVector::get(offsets));
  }

  /// Whole batches take at most `backEdges` iterations, so the original loop always has one left to
  /// run.
  void emit(llvm::Value* backEdges) {
    BasicBlock* preheader = loop_.getLoopPreheader();
    BasicBlock* rest = preheader->splitBasicBlock(preheader->getTerminator(), "lanes.rest");
    BasicBlock* batch = BasicBlock::Create(rest->getContext(), "lanes", rest->getParent(), rest);
    preheader->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(preheader);
    SmallVector<PHINode*> phis(llvm::make_pointer_range(loop_.getHeader()->phis()));
    auto firsts = llvm::map_to_vector(phis, [&](PHINode* phi) {
      return firstLanesOf(*phi, phi->getIncomingValueForBlock(rest));
    });
    llvm::Value* batches = builder_.CreateLShr(backEdges, llvm::Log2_32(lanes_));
    builder_.CreateCondBr(builder_.CreateIsNull(batches), rest, batch);

    builder_.SetInsertPoint(batch);
    PHINode* left = builder_.CreatePHI(batches->getType(), 2);
    left->addIncoming(batches, preheader);
    for (auto [phi, first] : llvm::zip(phis, firsts)) {
      PHINode* wide = builder_.CreatePHI(first->getType(), 2);
      wide->addIncoming(first, preheader);
      body_.define(phi, wide);
    }
    body_.emitIteration(loop_, llvm::Constant::getAllOnesValue(body_.widen(builder_.getInt1Ty())));
    for (PHINode* phi : phis) carryOn(*phi, *preheader, *rest);
    llvm::Value* remaining = builder_.CreateSub(left, llvm::ConstantInt::get(left->getType(), 1));
    left->addIncoming(remaining, builder_.GetInsertBlock());
    builder_.CreateCondBr(builder_.CreateIsNull(remaining), rest, batch);
  }

  /// Passes a counter or a sum on to the next batch, and to the original loop.
  void carryOn(PHINode& phi, BasicBlock& preheader, BasicBlock& rest) {
    auto* wide = llvm::cast<PHINode>(body_.vectorOf(&phi));
    llvm::ConstantInt* step = stepOf(phi);
    llvm::Value* next =
        step ? builder_.CreateAdd(
                   wide, llvm::ConstantInt::get(wide->getType(), step->getValue() * lanes_))
             : body_.vectorOf(phi.getIncomingValueForBlock(loop_.getLoopLatch()));
    // A sum that is known not to overflow may still do so in another order.
    llvm::cast<llvm::Instruction>(next)->dropPoisonGeneratingFlags();
    wide->addIncoming(next, builder_.GetInsertBlock());
    PHINode* resumed = PHINode::Create(phi.getType(), 2, "", rest.begin());
    resumed->addIncoming(phi.getIncomingValueForBlock(&rest), &preheader);
    resumed->addIncoming(step ? builder_.CreateExtractElement(next, uint64_t{0})
                              : builder_.CreateAddReduce(next),
                         builder_.GetInsertBlock());
    phi.setIncomingValueForBlock(&rest, resumed);
  }

  llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  unsigned lanes_;
  llvm::IRBuilder<> builder_;
  LaneBuilder body_;
};

} // namespace

llvm::PreservedAnalyses VectorizeOuter::run(llvm::Function& function,
                                            llvm::FunctionAnalysisManager& analyses) {
  // Four registers of 64-bit lanes keep the processor busy while each waits for its last result.
  auto& target = analyses.getResult<llvm::TargetIRAnalysis>(function);
  unsigned lanes = std::min<unsigned>(
      target.getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector).getFixedValue() /
          16,
      16);
  auto& loops = analyses.getResult<llvm::LoopAnalysis>(function);
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  // One change leaves the analyses out of date, and a function seldom has two such nests.
  for (llvm::Loop* loop : loops.getLoopsInPreorder())
    if (lanes > 1 && OuterVectorizer(*loop, loops, evolution, lanes).run())
      return llvm::PreservedAnalyses::none();
  return llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
