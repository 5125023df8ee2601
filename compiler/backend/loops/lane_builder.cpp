#include "backend/loops/lane_builder.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"

namespace glen::backend {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::PHINode;
using llvm::Value;

namespace {

bool isPartial(const Value* mask) { return mask->getType()->isVectorTy(); }

bool isSlow(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return instruction.getOpcode() == Instruction::FDiv ||
         (call && call->getIntrinsicID() == llvm::Intrinsic::sqrt);
}

/// Flags and ranges hold only where the original would have run.
Instruction* plainCopyOf(const Instruction& instruction) {
  Instruction* copy = instruction.clone();
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUBImplyingAttrsAndUnknownMetadata({llvm::LLVMContext::MD_tbaa});
  return copy;
}

} // namespace

bool mayFault(const Instruction& instruction) {
  return llvm::isa<llvm::LoadInst>(instruction) ||
         (instruction.isIntDivRem() && !llvm::isSafeToSpeculativelyExecute(&instruction));
}

llvm::AllocaInst* addSlot(llvm::Function& function, llvm::Type* type) {
  BasicBlock& entry = function.getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

void markVectorized(llvm::BranchInst& backEdge) {
  llvm::LLVMContext& context = backEdge.getContext();
  llvm::MDBuilder nodes(context);
  llvm::MDNode* isVectorized = llvm::MDNode::get(
      context, {nodes.createString("llvm.loop.isvectorized"),
                nodes.createConstant(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1))});
  llvm::MDNode* isUnrolled =
      llvm::MDNode::get(context, nodes.createString("llvm.loop.unroll.disable"));
  backEdge.setMetadata(
      llvm::LLVMContext::MD_loop,
      llvm::makePostTransformationMetadata(context, nullptr, {}, {isVectorized, isUnrolled}));
}

LaneBuilder::LaneBuilder(const LanePlan& plan, const llvm::LoopInfo& loops, LaneIrBuilder& builder,
                         unsigned lanes, Hooks hooks, std::optional<uint32_t> longestWait)
    : plan_(plan), region_(plan.region()), loops_(loops), builder_(builder), lanes_(lanes),
      hooks_(std::move(hooks)), longestWait_(longestWait), values_(plan, builder, lanes),
      stopping_(builder.getFalse()) {}

void LaneBuilder::defineCounter(PHINode& counter, Value* first, Value* step) {
  Parts parts{first};
  while (plan_.formOf(&counter) == Form::Scalars && parts.size() < lanes_)
    parts.push_back(values_.advanced(parts.back(), step));
  define(&counter, parts);
}

Value* LaneBuilder::emitRegion() {
  if (longestWait_) {
    patience_ = addSlot(*region_.loop->getHeader()->getParent(), builder_.getInt32Ty());
    builder_.CreateStore(builder_.getInt32(*longestWait_), patience_);
  }
  emitIteration(*region_.loop, builder_.getTrue());
  return builder_.CreateFreeze(values_.spread(stopping_));
}

void LaneBuilder::define(Value* value, Parts parts) {
  values_[value] = std::move(parts);
  definedValues_.push_back(value);
}

void LaneBuilder::defineMask(Edge edge, Value* mask) {
  masks_[edge] = mask;
  definedMasks_.push_back(edge);
}

BasicBlock* LaneBuilder::addBlock(const char* name) {
  BasicBlock* current = builder_.GetInsertBlock();
  return addedBlocks_.emplace_back(BasicBlock::Create(
      builder_.getContext(), name, current->getParent(), current->getNextNode()));
}

void LaneBuilder::leaveIfAny(Value* mask, BasicBlock& target) {
  BasicBlock* next = addBlock("lanes.checked");
  builder_.CreateCondBr(values_.any(mask), &target, next,
                        llvm::MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
  builder_.SetInsertPoint(next);
}

void LaneBuilder::flushStops() {
  if (stopping_ == builder_.getFalse()) return;
  hooks_.stop(builder_.CreateFreeze(std::exchange(stopping_, builder_.getFalse())));
}

/// The phis of the loop's header are defined already.
void LaneBuilder::emitIteration(const llvm::Loop& loop, Value* mask) {
  for (BasicBlock* block : region_.blocks) {
    llvm::Loop* owner = loops_.getLoopFor(block);
    if (owner == &loop) {
      emitBlock(*block, block == loop.getHeader() ? mask : join(*block));
    } else if (block == owner->getHeader() && owner->getParentLoop() == &loop) {
      skipIfIdle(masks_[{owner->getLoopPreheader(), block}],
                 [&](Value* active) { emitInnerLoop(*owner, active); });
    }
  }
}

/// Defines the block's phis, and gives the lanes that reach it.
Value* LaneBuilder::join(BasicBlock& block) {
  BasicBlock* twin = plan_.twinOf(&block);
  if (joined_.contains(&block)) return maskOf(twin ? twin : &block);
  Value* reached = nullptr;
  for (BasicBlock* from : llvm::predecessors(&block)) {
    Value* mask = masks_[{from, &block}];
    for (PHINode& phi : block.phis()) {
      if (!plan_.isNeeded(phi)) continue;
      Value* incoming =
          values_.inForm(phi.getIncomingValueForBlock(from), plan_.formOf(&phi)).front();
      define(&phi, {reached ? values_.choose(mask, incoming, values_[&phi].front()) : incoming});
    }
    reached = reached ? values_.either(reached, mask) : mask;
  }
  return twin ? maskOf(twin) : reached;
}

void LaneBuilder::emitBlock(BasicBlock& block, Value* mask) {
  defineMask({nullptr, &block}, mask);
  if (region_.ends.contains(&block)) return;
  SmallVector<Instruction*> instructions;
  for (Instruction& instruction : block)
    if (plan_.isNeeded(instruction) && !llvm::isa<PHINode>(instruction))
      instructions.push_back(&instruction);
  auto emitAll = [&](Value* active) {
    for (Instruction* instruction : instructions) {
      builder_.SetCurrentDebugLocation(instruction->getDebugLoc());
      if (mayFault(*instruction)) flushStops();
      define(instruction, emit(*instruction, active));
      auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
      if (load && hooks_.afterLoad) hooks_.afterLoad(*load);
    }
  };
  auto needsLane = [](Instruction* each) { return mayFault(*each) || isSlow(*each); };
  llvm::any_of(instructions, needsLane) ? skipIfIdle(mask, emitAll) : emitAll(mask);
  emitBranch(block, mask);
}

/// No lane goes on from a stop, so if one other way is left, all go there.
void LaneBuilder::emitBranch(BasicBlock& block, Value* mask) {
  llvm::SmallSetVector<BasicBlock*, 2> ways(llvm::from_range, llvm::successors(&block));
  size_t followed =
      llvm::count_if(ways, [&](BasicBlock* next) { return plan_.isFollowed({&block, next}); });
  for (BasicBlock* next : ways) {
    Edge edge(&block, next);
    if (region_.stops.contains(edge))
      stopping_ = values_.either(stopping_, values_.both(mask, conditionOf(edge)));
    else if (plan_.isFollowed(edge))
      defineMask(edge, followed == 1 ? mask : values_.both(mask, conditionOf(edge)));
  }
}

Value* LaneBuilder::conditionOf(Edge edge) {
  auto [from, to] = edge;
  Value* choice = plan_.choiceAt(from);
  if (!choice) return builder_.getTrue();
  choice = plan_.formOf(choice) == Form::Uniform ? values_.lane(choice, 0) : values_.vector(choice);
  auto* table = llvm::dyn_cast<llvm::SwitchInst>(from->getTerminator());
  if (!table)
    return from->getUniqueSuccessor()                     ? builder_.getTrue()
           : from->getTerminator()->getSuccessor(0) == to ? choice
                                                          : builder_.CreateNot(choice);
  bool isDefault = table->getDefaultDest() == to;
  Value* matches = builder_.getFalse();
  for (auto each : table->cases()) {
    if ((each.getCaseSuccessor() == to) == isDefault) continue;
    Value* label = llvm::ConstantInt::get(choice->getType(), each.getCaseValue()->getValue());
    matches = values_.either(matches, builder_.CreateICmpEQ(choice, label));
  }
  return isDefault ? builder_.CreateNot(matches) : matches;
}

/// Some lane of the mask is set, if the instruction may fault.
Parts LaneBuilder::emit(Instruction& instruction, Value* mask) {
  Form form = plan_.formOf(&instruction);
  if (form == Form::Vector) return {emitVector(instruction, mask)};
  if (form != Form::Scalars) return {emitScalar(instruction, 0, builder_.getTrue())};
  return llvm::map_to_vector<1>(llvm::seq(lanes_),
                                [&](unsigned lane) { return emitScalar(instruction, lane, mask); });
}

Value* LaneBuilder::emitVector(Instruction& instruction, Value* mask) {
  llvm::Type* type = llvm::FixedVectorType::get(instruction.getType(), lanes_);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    Value* first = values_.lane(load->getPointerOperand(), 0);
    Instruction* wide = nullptr;
    if (isPartial(mask))
      wide = builder_.CreateMaskedLoad(type, first, load->getAlign(), mask,
                                       llvm::Constant::getNullValue(type));
    else
      wide = builder_.CreateAlignedLoad(type, first, load->getAlign());
    wide->copyMetadata(*load, {llvm::LLVMContext::MD_tbaa});
    return wide;
  }
  if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    SmallVector<Value*> arguments;
    for (auto [index, argument] : llvm::enumerate(call->args())) {
      bool isScalar =
          llvm::isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), index, nullptr);
      arguments.push_back(isScalar ? values_.lane(argument, 0) : values_.vector(argument));
    }
    return builder_.CreateIntrinsic(type, call->getIntrinsicID(), arguments);
  }
  Instruction* wide = plainCopyOf(instruction);
  wide->mutateType(type);
  for (llvm::Use& operand : wide->operands()) operand.set(values_.vector(operand.get()));
  return builder_.Insert(wide);
}

/// An idle lane loads from the stack, and divides by 1.
Value* LaneBuilder::emitScalar(Instruction& instruction, unsigned lane, Value* mask) {
  Instruction* copy = plainCopyOf(instruction);
  for (llvm::Use& operand : copy->operands()) operand.set(values_.lane(operand.get(), lane));
  if (mayFault(instruction) && isPartial(mask)) {
    bool isLoad = llvm::isa<llvm::LoadInst>(instruction);
    if (isLoad && !harmless_)
      harmless_ = addSlot(*instruction.getFunction(), builder_.getInt64Ty());
    Value* harmless = harmless_;
    if (!isLoad) harmless = llvm::ConstantInt::get(copy->getType(), 1);
    llvm::Use& risky = copy->getOperandUse(isLoad ? 0 : 1);
    risky.set(
        builder_.CreateSelect(builder_.CreateExtractElement(mask, lane), risky.get(), harmless));
  }
  return builder_.Insert(copy);
}

/// Branches around some code if no lane needs it. Whatever it defines is then zero.
void LaneBuilder::skipIfIdle(Value* mask, llvm::function_ref<void(Value*)> emitActive) {
  flushStops();
  if (mask == builder_.getTrue()) return emitActive(mask);
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* after = addBlock("lanes.joined");
  BasicBlock* active = addBlock("lanes.active");
  builder_.CreateCondBr(builder_.CreateFreeze(values_.any(mask)), active, after);
  builder_.SetInsertPoint(active);
  size_t valueCount = definedValues_.size();
  size_t maskCount = definedMasks_.size();
  emitActive(isPartial(mask) ? mask : builder_.getTrue());
  flushStops();
  BasicBlock* last = builder_.GetInsertBlock();
  builder_.CreateBr(after);
  builder_.SetInsertPoint(after);

  DenseSet<Value**> merged;
  auto merge = [&](Value*& value) {
    if (!merged.insert(&value).second) return;
    PHINode* phi = builder_.CreatePHI(value->getType(), 2);
    phi->addIncoming(llvm::Constant::getNullValue(value->getType()), before);
    phi->addIncoming(std::exchange(value, phi), last);
  };
  for (Value* value : llvm::drop_begin(definedValues_, valueCount))
    llvm::for_each(values_[value], merge);
  for (Edge edge : llvm::drop_begin(definedMasks_, maskCount)) merge(masks_[edge]);
}

/// Gives whether the lanes have now waited too long.
Value* LaneBuilder::countIteration() {
  Value* left = builder_.CreateSub(builder_.CreateLoad(builder_.getInt32Ty(), patience_),
                                   builder_.getInt32(1));
  builder_.CreateStore(left, patience_);
  return builder_.CreateIsNull(left);
}

void LaneBuilder::emitInnerLoop(llvm::Loop& loop, Value* mask) {
  BasicBlock* header = loop.getHeader();
  BasicBlock* before = builder_.GetInsertBlock();
  size_t blockCount = addedBlocks_.size();
  BasicBlock* iteration = addBlock("lanes.inner");
  SmallVector<std::pair<PHINode*, Value*>> firstValues;
  auto carry = [&](Value* first) {
    PHINode* phi = PHINode::Create(first->getType(), 2, "", iteration->begin());
    firstValues.emplace_back(phi, first);
    return phi;
  };
  SmallVector<std::pair<PHINode*, Parts>> carried;
  for (PHINode& phi : header->phis()) {
    if (!plan_.isNeeded(phi)) continue;
    Parts parts =
        values_.inForm(phi.getIncomingValueForBlock(loop.getLoopPreheader()), plan_.formOf(&phi));
    for (Value*& part : parts) part = carry(part);
    carried.emplace_back(&phi, parts);
  }
  for (const auto& [phi, parts] : carried) define(phi, parts);
  Edge backEdge(loop.getLoopLatch(), header);
  PHINode* active = plan_.isDivergent(header) ? carry(values_.spread(mask)) : nullptr;
  builder_.CreateBr(iteration);
  builder_.SetInsertPoint(iteration);

  emitIteration(loop, active ? active : mask);
  if (patience_) stopping_ = values_.either(stopping_, countIteration());
  flushStops();
  BasicBlock* latch = builder_.GetInsertBlock();
  for (const auto& [phi, parts] : carried) {
    Parts next = values_.inForm(phi->getIncomingValueForBlock(backEdge.first), plan_.formOf(phi));
    for (auto [part, value] : llvm::zip(parts, next))
      llvm::cast<PHINode>(part)->addIncoming(value, latch);
  }
  if (active) {
    active->addIncoming(values_.spread(masks_[backEdge]), latch);
    keepExitValues(loop, carry);
  }
  for (auto [phi, first] : firstValues) phi->addIncoming(first, before);
  BasicBlock* after = addBlock("lanes.after");
  markVectorized(*builder_.CreateCondBr(builder_.CreateFreeze(values_.any(masks_[backEdge])),
                                        iteration, after));
  builder_.SetInsertPoint(after);
  if (hooks_.afterLoop) hooks_.afterLoop(loop, ArrayRef(addedBlocks_).drop_front(blockCount));
}

/// Each lane keeps the values that it had when it left, while the others go on.
void LaneBuilder::keepExitValues(llvm::Loop& loop, llvm::function_ref<PHINode*(Value*)> carry) {
  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  auto accumulate = [&](Value* now, auto combine) {
    PHINode* sofar = carry(llvm::Constant::getNullValue(now->getType()));
    Value* all = combine(sofar);
    sofar->addIncoming(all, builder_.GetInsertBlock());
    return all;
  };
  for (BasicBlock* exit : exits) {
    if (!region_.blocks.contains(exit)) continue;
    join(*exit);
    Value* leaving = builder_.getFalse();
    for (BasicBlock* from : llvm::predecessors(exit))
      leaving = values_.either(leaving, masks_[{from, exit}]);
    leaving = values_.spread(leaving);
    defineMask({nullptr, exit},
               accumulate(leaving, [&](Value* left) { return values_.either(left, leaving); }));
    for (PHINode& phi : exit->phis()) {
      if (!plan_.isNeeded(phi)) continue;
      Value* now = values_[&phi].front();
      define(&phi, {accumulate(now, [&](Value* kept) {
        return builder_.CreateSelect(leaving, now, kept);
      })});
    }
    joined_.insert(exit);
  }
}

} // namespace glen::backend
