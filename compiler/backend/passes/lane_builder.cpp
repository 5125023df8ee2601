#include "backend/passes/lane_builder.h"

#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace glen::backend {

using llvm::BasicBlock;
using llvm::Instruction;

bool LaneBuilder::canWiden(const Instruction& instruction) {
  using namespace llvm::PatternMatch;
  if (llvm::isa<llvm::BranchInst, llvm::NoAliasScopeDeclInst>(instruction)) return true;
  auto isNumber = [](const llvm::Value* value) {
    return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
  };
  if (!isNumber(&instruction)) return false;
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    return llvm::isa<llvm::MinMaxIntrinsic>(call) ||
           call->getIntrinsicID() == llvm::Intrinsic::fabs ||
           call->getIntrinsicID() == llvm::Intrinsic::sqrt;
  }
  // Vectors have no quick division, and no other divisor could trap.
  if (instruction.isIntDivRem()) return match(instruction.getOperand(1), m_Power2());
  return instruction.getOpcode() != Instruction::FRem &&
         llvm::all_of(instruction.operand_values(), isNumber) &&
         llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::CastInst,
                   llvm::SelectInst, llvm::PHINode, llvm::FreezeInst>(instruction);
}

llvm::Value* LaneBuilder::vectorOf(llvm::Value* scalar) {
  llvm::Value* vector = vectors_.lookup(scalar);
  return vector ? vector : builder_.CreateVectorSplat(lanes_, scalar);
}

void LaneBuilder::emitIteration(llvm::Loop& loop, llvm::Value* mask) {
  llvm::LoopBlocksRPO order(&loop);
  order.perform(&loops_);
  for (BasicBlock* block : order) {
    llvm::Loop* owner = loops_.getLoopFor(block);
    if (owner == &loop)
      emitBlock(*block, block == loop.getHeader() ? mask : joinPredecessors(*block));
    else if (block == owner->getHeader())
      emitInnerLoop(*owner);
  }
}

/// Defines the block's phis, and gives the lanes that reach it.
llvm::Value* LaneBuilder::joinPredecessors(BasicBlock& block) {
  if (llvm::Value* mask = exitMasks_.lookup(&block)) return mask;
  llvm::Value* reached = nullptr;
  for (BasicBlock* predecessor : llvm::predecessors(&block)) {
    llvm::Value* mask = edgeMasks_[{predecessor, &block}];
    for (llvm::PHINode& phi : block.phis()) {
      llvm::Value* incoming = vectorOf(phi.getIncomingValueForBlock(predecessor));
      define(&phi, reached ? builder_.CreateSelect(mask, incoming, vectorOf(&phi)) : incoming);
    }
    reached = reached ? builder_.CreateOr(reached, mask) : mask;
  }
  return reached;
}

void LaneBuilder::emitBlock(BasicBlock& block, llvm::Value* mask) {
  for (Instruction& instruction : block)
    if (!llvm::isa<llvm::PHINode>(instruction) && !instruction.getType()->isVoidTy())
      define(&instruction, emit(instruction));
  auto* branch = llvm::cast<llvm::BranchInst>(block.getTerminator());
  if (block.getUniqueSuccessor()) {
    edgeMasks_[{&block, branch->getSuccessor(0)}] = mask;
    return;
  }
  // What an idle lane has computed may be poison, which a logical `and` keeps out of the mask.
  llvm::Value* condition = vectorOf(branch->getCondition());
  edgeMasks_[{&block, branch->getSuccessor(0)}] = builder_.CreateLogicalAnd(mask, condition);
  edgeMasks_[{&block, branch->getSuccessor(1)}] =
      builder_.CreateLogicalAnd(mask, builder_.CreateNot(condition));
}

llvm::Value* LaneBuilder::emit(Instruction& instruction) {
  if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    auto arguments = llvm::map_to_vector(call->args(),
                                         [&](llvm::Value* argument) { return vectorOf(argument); });
    return builder_.CreateIntrinsic(widen(call->getType()), call->getIntrinsicID(), arguments);
  }
  Instruction* wide = instruction.clone();
  wide->dropUnknownNonDebugMetadata();
  wide->mutateType(widen(instruction.getType()));
  for (llvm::Use& operand : wide->operands()) operand.set(vectorOf(operand.get()));
  return builder_.Insert(wide);
}

llvm::PHINode* LaneBuilder::addCarried(llvm::Value* first, BasicBlock* before) {
  llvm::PHINode* phi = builder_.CreatePHI(first->getType(), 2);
  phi->addIncoming(first, before);
  return phi;
}

/// Each lane keeps the values that it had when it left, while the others go on.
void LaneBuilder::emitInnerLoop(llvm::Loop& loop) {
  BasicBlock* header = loop.getHeader();
  auto firsts = llvm::map_to_vector(header->phis(), [&](llvm::PHINode& phi) {
    return vectorOf(phi.getIncomingValueForBlock(loop.getLoopPreheader()));
  });
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* iteration = BasicBlock::Create(header->getContext(), "lanes.inner",
                                             header->getParent(), before->getNextNode());
  builder_.CreateBr(iteration);
  builder_.SetInsertPoint(iteration);

  llvm::PHINode* active = addCarried(edgeMasks_[{loop.getLoopPreheader(), header}], before);
  SmallVector<std::pair<llvm::PHINode*, llvm::Value*>> carried;
  for (auto [phi, first] : llvm::zip(header->phis(), firsts)) {
    carried.emplace_back(addCarried(first, before),
                         phi.getIncomingValueForBlock(loop.getLoopLatch()));
    define(&phi, carried.back().first);
  }
  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  SmallVector<llvm::PHINode*> leftFor;
  for (BasicBlock* exit : exits) {
    leftFor.push_back(addCarried(llvm::Constant::getNullValue(active->getType()), before));
    for (llvm::PHINode& phi : exit->phis()) {
      carried.emplace_back(addCarried(llvm::Constant::getNullValue(widen(phi.getType())), before),
                           &phi);
      define(&phi, carried.back().first);
    }
  }

  emitIteration(loop, active);
  for (auto [exit, left] : llvm::zip(exits, leftFor)) {
    llvm::Value* all = left;
    for (BasicBlock* from : llvm::predecessors(exit)) {
      llvm::Value* leaving = edgeMasks_[{from, exit}];
      all = builder_.CreateOr(all, leaving);
      for (llvm::PHINode& phi : exit->phis())
        define(&phi, builder_.CreateSelect(leaving, vectorOf(phi.getIncomingValueForBlock(from)),
                                           vectorOf(&phi)));
    }
    left->addIncoming(exitMasks_[exit] = all, iteration);
  }
  for (auto [phi, next] : carried) phi->addIncoming(vectorOf(next), iteration);
  llvm::Value* staying = edgeMasks_[{loop.getLoopLatch(), header}];
  active->addIncoming(staying, iteration);
  BasicBlock* after = BasicBlock::Create(header->getContext(), "lanes.after", header->getParent(),
                                         iteration->getNextNode());
  builder_.CreateCondBr(builder_.CreateOrReduce(staying), iteration, after);
  builder_.SetInsertPoint(after);
}

} // namespace glen::backend
