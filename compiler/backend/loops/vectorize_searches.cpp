// A new loop tests a vector of elements at a time, and only moves the counters past those at which
// the search would not have ended. The search itself then goes on from there, so it leaves by the
// same exit as before, with the same values. The lanes load nothing beyond the loop's count.
#include "backend/loops/lane_builder.h"
#include "backend/loops/passes.h"
#include "backend/loops/search_plan.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::PHINode;
using llvm::Value;

/// One register of the narrowest elements, or two of wide ones.
unsigned lanesFor(const LanePlan& plan, unsigned vectorBits) {
  constexpr unsigned FewestLanes = 8;
  constexpr unsigned MostLanes = 32;
  unsigned widest = 8;
  for (llvm::Instruction* instruction : plan.needed())
    if (llvm::isa<llvm::LoadInst>(instruction) && plan.formOf(instruction) == Form::Vector)
      widest = std::max<unsigned>(
          widest, instruction->getDataLayout().getTypeSizeInBits(instruction->getType()));
  return std::clamp(vectorBits / widest, FewestLanes, MostLanes);
}

class SearchVectorizer {
public:
  /// Asks the analyses all that it will need, since `run` outdates them.
  SearchVectorizer(LanePlan plan, LoopAnalyses analyses, unsigned vectorBits)
      : plan_(std::move(plan)), loop_(*plan_.region().loop), loops_(analyses.loops),
        builder_(loop_.getHeader()->getContext()), lanes_(lanesFor(plan_, vectorBits)) {
    llvm::ScalarEvolution& evolution = analyses.evolution;
    for (const llvm::SCEV* step : llvm::make_second_range(plan_.counters()))
      steps_.push_back(expandBefore(step, loop_, evolution));
    lastIteration_ =
        expandBefore(evolution.getSymbolicMaxBackedgeTakenCount(&loop_), loop_, evolution);
    remarkVectorized(loop_, format("searches {0} elements at once", lanes_));
  }

  void run() {
    BasicBlock* preheader = loop_.getLoopPreheader();
    BasicBlock* rest = preheader->splitBasicBlock(preheader->getTerminator(), "search.rest");
    BasicBlock* batch = BasicBlock::Create(rest->getContext(), "search", rest->getParent(), rest);
    preheader->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(preheader);
    Value* count =
        builder_.CreateZExtOrTrunc(builder_.CreateFreeze(lastIteration_), builder_.getInt64Ty());
    Value* wholeBatches = builder_.CreateAnd(count, -int64_t{lanes_});
    builder_.CreateCondBr(builder_.CreateIsNull(wholeBatches), rest, batch);
    PHINode* passed = PHINode::Create(builder_.getInt64Ty(), 3, "", rest->begin());
    passed->addIncoming(builder_.getInt64(0), preheader);

    builder_.SetInsertPoint(batch);
    PHINode* done = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    // The tests after this one have not been made, so no lane of the batch is known to pass.
    auto stopEarly = [&](Value* mask) {
      passed->addIncoming(done, builder_.GetInsertBlock());
      body_->leaveIfAny(mask, *rest);
    };
    body_.emplace(plan_, loops_, builder_, lanes_, LaneBuilder::Hooks{stopEarly});
    for (auto [counter, step] : llvm::zip(llvm::make_first_range(plan_.counters()), steps_))
      body_->defineCounter(*counter,
                           valueAfter(counter->getIncomingValueForBlock(rest), step, done), step);
    Value* stopping = body_->emitRegion();

    BasicBlock* found =
        BasicBlock::Create(rest->getContext(), "search.found", rest->getParent(), rest);
    body_->leaveIfAny(stopping, *found);
    Value* next = builder_.CreateAdd(done, builder_.getInt64(lanes_));
    done->addIncoming(builder_.getInt64(0), preheader);
    done->addIncoming(next, builder_.GetInsertBlock());
    passed->addIncoming(next, builder_.GetInsertBlock());
    markVectorized(*builder_.CreateCondBr(builder_.CreateICmpEQ(next, wholeBatches), rest, batch));

    builder_.SetInsertPoint(found);
    Value* bits = builder_.CreateZExt(builder_.CreateBitCast(stopping, builder_.getIntNTy(lanes_)),
                                      builder_.getInt64Ty());
    passed->addIncoming(
        builder_.CreateAdd(
            done, builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, bits, builder_.getTrue())),
        found);
    builder_.CreateBr(rest);

    builder_.SetInsertPoint(rest->getTerminator());
    for (auto [counter, step] : llvm::zip(llvm::make_first_range(plan_.counters()), steps_))
      counter->setIncomingValueForBlock(
          rest, valueAfter(counter->getIncomingValueForBlock(rest), step, passed));
    loop_.setLoopAlreadyUnrolled();
  }

private:
  Value* valueAfter(Value* first, Value* step, Value* iterations) {
    return body_->values().advanced(
        first, builder_.CreateMul(builder_.CreateTrunc(iterations, step->getType()), step));
  }

  LanePlan plan_;
  llvm::Loop& loop_;
  const llvm::LoopInfo& loops_;
  LaneIrBuilder builder_;
  unsigned lanes_;
  SmallVector<Value*, 2> steps_;
  Value* lastIteration_ = nullptr;
  std::optional<LaneBuilder> body_;
};

} // namespace

llvm::PreservedAnalyses VectorizeSearches::run(llvm::Function& function,
                                               llvm::FunctionAnalysisManager& analyses) {
  auto vectorize = [&](llvm::Loop& loop) {
    LoopAnalyses found = LoopAnalyses::of(function, analyses);
    std::optional<LanePlan> plan = planSearch(loop, found);
    if (!plan || isColdInProfile(loop, analyses)) return false;
    SearchVectorizer(std::move(*plan), found, vectorBitsOf(function, analyses)).run();
    return true;
  };
  return transformOneByOne(analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder(),
                           analyses, vectorize);
}

} // namespace glen::backend
