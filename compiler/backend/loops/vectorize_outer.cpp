// An inner loop whose iterations depend on one another, as those of a float sum do, leaves the
// processor idle. So every few iterations, the outer loop computes a batch: it runs the inner loop
// ahead of time for the iterations to come, in vector lanes, and puts the results in a table.
// Those iterations then run as they always did, but read the table in place of the inner loop.
//
// Every store, call and trap thus keeps its order. A batch changes nothing, and is given up if a
// lane fails a check, or if a store turns out to hit what the lanes have loaded.
#include "backend/loops/lane_builder.h"
#include "backend/loops/outer_plan.h"
#include "backend/loops/passes.h"

namespace glen::backend {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::Value;

/// Each lane of a gather holds a register for its address.
constexpr unsigned GatheringLanes = 4;
/// Lanes that gather take long to start, and a loop this short overlaps with the next one anyway.
constexpr uint64_t ShortestGatheringLoop = 6;

/// What a value was in the first iteration of a loop. `blocks` are that loop's, and the one after.
/// The value depends on the loop only through arithmetic on its header's phis, whose second
/// operand is their first value.
Value* inFirstIteration(Value* value, ArrayRef<BasicBlock*> blocks, LaneIrBuilder& builder) {
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (!instruction || !llvm::is_contained(blocks, instruction->getParent())) return value;
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) return phi->getIncomingValue(1);
  llvm::Instruction* copy = instruction->clone();
  for (llvm::Use& operand : copy->operands())
    operand.set(inFirstIteration(operand.get(), blocks, builder));
  return builder.Insert(copy);
}

class OuterVectorizer {
public:
  /// Asks the analyses all that it will need, since `run` outdates them.
  OuterVectorizer(const OuterPlan& plan, LoopAnalyses analyses, unsigned mostLanes)
      : plan_(plan), outer_(plan.outer()), loops_(analyses.loops),
        function_(*outer_.getHeader()->getParent()), builder_(function_.getContext()),
        lanes_(plan.gathers ? GatheringLanes : mostLanes) {
    llvm::ScalarEvolution& evolution = analyses.evolution;
    if (unsigned most = evolution.getSmallConstantMaxTripCount(&outer_))
      lanes_ = std::min(lanes_, std::bit_floor(most));
    builder_.SetInsertPoint(outer_.getLoopPreheader()->getTerminator());
    auto expand = [&](const llvm::SCEV* value) {
      return builder_.CreateFreeze(expandBefore(value, outer_, evolution));
    };
    auto count = [&](const llvm::SCEV* value) {
      return builder_.CreateZExtOrTrunc(expand(value), builder_.getInt64Ty());
    };
    for (const llvm::SCEV* step : llvm::make_second_range(plan.lanes.counters()))
      steps_.push_back(expand(step));
    lastIteration_ = count(evolution.getSymbolicMaxBackedgeTakenCount(&outer_));
    const llvm::SCEV* innerCount = evolution.getSymbolicMaxBackedgeTakenCount(plan.inner);
    if (plan.gathers && plan.inner->isInnermost() &&
        canExpandBefore(innerCount, outer_, evolution) &&
        evolution.isLoopInvariant(innerCount, &outer_)) {
      lastIteration_ = builder_.CreateSelect(
          builder_.CreateICmpULT(count(innerCount), builder_.getInt64(ShortestGatheringLoop - 1)),
          builder_.getInt64(0), lastIteration_);
    }
    for (const llvm::Loop* loop : plan.inner->getLoopsInPreorder())
      remarkVectorized(*loop,
                       format("is vectorized across {0} iterations of a loop around it", lanes_));
  }

  void run() {
    BasicBlock* header = outer_.getHeader();
    BasicBlock* innerEntry = plan_.inner->getLoopPreheader();
    builder_.SetInsertPoint(outer_.getLoopPreheader()->getTerminator());
    lane_ = addVariable(builder_.getInt64(lanes_));
    remaining_ = addVariable(lastIteration_);
    for (llvm::LoadInst* load : llvm::make_first_range(plan_.watchedLoads))
      extents_[load] = {addVariable(builder_.getInt64(-1)), addVariable(builder_.getInt64(0))};
    builder_.SetInsertPoint(outer_.getLoopLatch()->getTerminator());
    builder_.CreateStore(builder_.CreateAdd(read(lane_), builder_.getInt64(1)), lane_);
    builder_.CreateStore(builder_.CreateSub(read(remaining_), builder_.getInt64(1)), remaining_);

    BasicBlock* batch = addBlock("lanes");
    BasicBlock* failure = addBlock("lanes.failed");
    builder_.SetInsertPoint(batch);
    emitBatch(*failure);
    BasicBlock* batchEnd = builder_.GetInsertBlock();
    watchStores(*innerEntry);
    readTables(*innerEntry);

    BasicBlock* body = header->splitBasicBlock(header->getFirstNonPHIIt());
    header->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(header);
    builder_.CreateCondBr(
        builder_.CreateAnd(builder_.CreateNot(hasResults()),
                           builder_.CreateICmpSGE(read(remaining_), builder_.getInt64(lanes_ - 1))),
        batch, body);
    builder_.SetInsertPoint(batchEnd);
    builder_.CreateBr(body);
    builder_.SetInsertPoint(failure);
    giveUpIf(builder_.getTrue());
    builder_.CreateBr(body);
  }

private:
  /// The addresses that a load has read in this batch are in `lowest..=highest`.
  struct Extent {
    AllocaInst* lowest;
    AllocaInst* highest;
  };

  BasicBlock* addBlock(const char* name) {
    return BasicBlock::Create(function_.getContext(), name, &function_, outer_.getHeader());
  }

  AllocaInst* addVariable(Value* initial) {
    AllocaInst* slot = addSlot(function_, builder_.getInt64Ty());
    builder_.CreateStore(initial, slot);
    return slot;
  }

  Value* read(AllocaInst* variable) { return builder_.CreateLoad(builder_.getInt64Ty(), variable); }
  Value* hasResults() { return builder_.CreateICmpULT(read(lane_), builder_.getInt64(lanes_)); }

  /// The rest of the outer loop then runs as it was written.
  void giveUpIf(Value* condition) {
    builder_.CreateStore(builder_.CreateSelect(condition, builder_.getInt64(lanes_), read(lane_)),
                         lane_);
    builder_.CreateStore(builder_.CreateSelect(condition, builder_.getInt64(0), read(remaining_)),
                         remaining_);
  }

  void emitBatch(BasicBlock& failure) {
    for (llvm::LoadInst* load : llvm::make_first_range(plan_.watchedLoads)) {
      builder_.CreateStore(builder_.getInt64(-1), extents_[load].lowest);
      builder_.CreateStore(builder_.getInt64(0), extents_[load].highest);
    }
    auto stop = [&](Value* mask) { body_->leaveIfAny(mask, failure); };
    auto afterLoad = [&](llvm::LoadInst& load) {
      if (extents_.contains(&load) && !plan_.monotonicLoads.contains(&load))
        extend(load, addressesOf(load));
    };
    body_.emplace(
        plan_.lanes, loops_, builder_, lanes_,
        LaneBuilder::Hooks{stop, afterLoad, std::bind_front(&OuterVectorizer::extendOver, this)},
        plan_.longestWait);
    for (auto [counter, step] : llvm::zip(plan_.lanes.counters(), steps_))
      body_->defineCounter(*counter.first, counter.first, step);
    stop(body_->emitRegion());

    LaneValues& values = body_->values();
    Value* exits = values.spread(builder_.getInt8(0));
    for (auto [number, end] : llvm::enumerate(plan_.lanes.region().ends)) {
      exits =
          builder_.CreateSelect(body_->maskOf(end), values.spread(builder_.getInt8(number)), exits);
      for (llvm::PHINode& phi : end->phis()) tables_[&phi] = addTable(values.vector(&phi));
    }
    if (plan_.lanes.region().ends.size() > 1) exitTable_ = addTable(exits);
    builder_.CreateStore(builder_.getInt64(0), lane_);
  }

  /// A vector of odd-sized integers is packed in memory, so they are widened.
  AllocaInst* addTable(Value* vector) {
    llvm::Type* type = vector->getType();
    if (type->isIntOrIntVectorTy())
      vector = builder_.CreateZExt(vector, type->getWithNewBitWidth(std::bit_ceil(
                                               std::max(type->getScalarSizeInBits(), 8U))));
    AllocaInst* table =
        addSlot(function_, llvm::ArrayType::get(vector->getType()->getScalarType(), lanes_));
    builder_.CreateAlignedStore(vector, table, table->getAlign());
    return table;
  }

  Value* readTable(AllocaInst* table, llvm::Type* type) {
    llvm::Type* element = table->getAllocatedType()->getArrayElementType();
    return builder_.CreateTruncOrBitCast(
        builder_.CreateLoad(element, builder_.CreateGEP(element, table, read(lane_))), type);
  }

  /// Enough of the lanes' addresses to bound them all.
  SmallVector<Value*> addressesOf(llvm::LoadInst& load) {
    Value* address = load.getPointerOperand();
    LaneValues& values = body_->values();
    Form form = plan_.lanes.formOf(address);
    if (form == Form::Uniform) return {values.lane(address, 0)};
    if (form == Form::Strided) return {values.lane(address, 0), values.lane(address, lanes_ - 1)};
    return llvm::to_vector(values.inForm(address, Form::Scalars));
  }

  void extend(llvm::LoadInst& load, ArrayRef<Value*> addresses) {
    auto [lowest, highest] = extents_[&load];
    for (Value* address : addresses) {
      Value* bits = builder_.CreateFreeze(builder_.CreatePtrToInt(address, builder_.getInt64Ty()));
      builder_.CreateStore(
          builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, read(lowest), bits), lowest);
      builder_.CreateStore(
          builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, read(highest), bits), highest);
    }
  }

  /// Adds the first and last addresses of the monotonic loads in a loop that has just ended.
  void extendOver(llvm::Loop& loop, ArrayRef<BasicBlock*> blocks) {
    for (llvm::LoadInst* load : llvm::make_first_range(plan_.watchedLoads)) {
      if (!plan_.monotonicLoads.contains(load) || loops_.getLoopFor(load->getParent()) != &loop)
        continue;
      SmallVector<Value*> addresses = addressesOf(*load);
      extend(*load, addresses);
      for (Value*& address : addresses) address = inFirstIteration(address, blocks, builder_);
      extend(*load, addresses);
    }
  }

  /// A store of the inner loop is tested before that starts, so that it can still run by itself.
  void watchStores(BasicBlock& innerEntry) {
    auto bytesOf = [&](llvm::Instruction* access) {
      return builder_.getInt64(
          function_.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(access)));
    };
    for (const auto& [load, stores] : plan_.watchedLoads) {
      for (llvm::StoreInst* store : stores) {
        builder_.SetInsertPoint(plan_.inner->contains(store) ? innerEntry.getTerminator() : store);
        Value* address = builder_.CreateFreeze(
            builder_.CreatePtrToInt(store->getPointerOperand(), builder_.getInt64Ty()));
        auto [lowest, highest] = extents_[load];
        giveUpIf(builder_.CreateAnd(
            builder_.CreateICmpUGT(builder_.CreateAdd(address, bytesOf(store)), read(lowest)),
            builder_.CreateICmpULT(address, builder_.CreateAdd(read(highest), bytesOf(load)))));
      }
    }
  }

  void readTables(BasicBlock& innerEntry) {
    BasicBlock* lookup = addBlock("lanes.result");
    BasicBlock* slow = innerEntry.splitBasicBlock(innerEntry.getTerminator());
    innerEntry.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&innerEntry);
    builder_.CreateCondBr(hasResults(), lookup, slow);

    builder_.SetInsertPoint(lookup);
    ArrayRef<BasicBlock*> ends = plan_.lanes.region().ends.getArrayRef();
    for (BasicBlock* end : ends)
      for (llvm::PHINode& phi : end->phis())
        phi.addIncoming(readTable(tables_[&phi], phi.getType()), lookup);
    for (auto [store, last] : plan_.sunkStores)
      builder_.Insert(store->clone())->setOperand(0, last->getIncomingValueForBlock(lookup));
    llvm::SwitchInst* choice = builder_.CreateSwitch(
        exitTable_ ? readTable(exitTable_, builder_.getInt8Ty()) : builder_.getInt8(0),
        ends.front());
    for (size_t number : llvm::seq<size_t>(1, ends.size()))
      choice->addCase(builder_.getInt8(number), ends[number]);
  }

  const OuterPlan& plan_;
  llvm::Loop& outer_;
  const llvm::LoopInfo& loops_;
  llvm::Function& function_;
  LaneIrBuilder builder_;
  unsigned lanes_;
  SmallVector<Value*, 2> steps_;
  Value* lastIteration_ = nullptr;
  std::optional<LaneBuilder> body_;
  /// The running iteration's place in the tables, or at least `lanes_` if it has none.
  AllocaInst* lane_ = nullptr;
  /// The iterations after the running one.
  AllocaInst* remaining_ = nullptr;
  DenseMap<llvm::PHINode*, AllocaInst*> tables_;
  /// Which exit each lane took, if there are several.
  AllocaInst* exitTable_ = nullptr;
  DenseMap<llvm::LoadInst*, Extent> extents_;
};

} // namespace

llvm::PreservedAnalyses VectorizeOuter::run(llvm::Function& function,
                                            llvm::FunctionAnalysisManager& analyses) {
  auto inners = llvm::map_to_vector(planOuterLoops(function, analyses),
                                    [](const OuterPlan& plan) { return plan.inner; });
  // Four registers of 64-bit lanes keep the processor busy while each waits for its last result.
  constexpr unsigned MostLanes = 16;
  unsigned lanes = std::min(vectorBitsOf(function, analyses) / 64 * 4, MostLanes);
  return transformOneByOne(inners, analyses, [&](llvm::Loop& inner) {
    std::optional<OuterPlan> plan = planOuterLoop(inner, analyses);
    if (plan) OuterVectorizer(*plan, LoopAnalyses::of(function, analyses), lanes).run();
    return plan.has_value();
  });
}

} // namespace glen::backend
