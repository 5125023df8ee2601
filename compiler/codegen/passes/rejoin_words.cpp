// A small struct travels as its fields, and crosses to C as one word. One that goes round a loop
// from call to call would be split and packed again each time, since LLVM does not see through the
// fields' phis. This gives the word a phi of its own, and InstCombine then cancels the two.
#include "codegen/passes/passes.h"

namespace glen::codegen {
namespace {

/// The phi of which `piece` is a shifted, masked or widened copy, if it is one.
llvm::PHINode* sourceOf(llvm::Value* piece) {
  auto* step = llvm::dyn_cast<llvm::Instruction>(piece);
  if (!step || llvm::isa<llvm::PHINode>(step)) return llvm::dyn_cast<llvm::PHINode>(piece);
  bool isPacking =
      step->getOpcode() == llvm::Instruction::Shl || step->getOpcode() == llvm::Instruction::And;
  bool isStep = llvm::isa<llvm::ZExtInst>(step) ||
                (isPacking && llvm::isa<llvm::Constant>(step->getOperand(1)));
  return isStep ? sourceOf(step->getOperand(0)) : nullptr;
}

/// Computes `piece` as it would be after entering its phi's block from `predecessor`.
llvm::Value* pieceFrom(llvm::Value* piece, llvm::BasicBlock* predecessor) {
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(piece))
    return phi->getIncomingValueForBlock(predecessor);
  llvm::Instruction* copy = llvm::cast<llvm::Instruction>(piece)->clone();
  copy->setOperand(0, pieceFrom(copy->getOperand(0), predecessor));
  copy->insertBefore(predecessor->getTerminator()->getIterator());
  return copy;
}

bool rejoin(llvm::Use& argument) {
  auto* word = llvm::dyn_cast<llvm::PossiblyDisjointInst>(argument.get());
  if (!word || !word->isDisjoint()) return false;
  llvm::PHINode* low = sourceOf(word->getOperand(0));
  llvm::PHINode* high = sourceOf(word->getOperand(1));
  if (!low || !high || low->getParent() != high->getParent() || low->getNumIncomingValues() != 2 ||
      low->getIncomingBlock(0) == low->getIncomingBlock(1))
    return false;

  auto* joined = llvm::PHINode::Create(word->getType(), 2, "word", low->getIterator());
  for (llvm::BasicBlock* predecessor : low->blocks()) {
    llvm::Value* first = pieceFrom(word->getOperand(0), predecessor);
    llvm::Value* second = pieceFrom(word->getOperand(1), predecessor);
    joined->addIncoming(llvm::IRBuilder<>(predecessor->getTerminator()).CreateOr(first, second),
                        predecessor);
  }
  argument.set(joined);
  return true;
}

} // namespace

llvm::PreservedAnalyses RejoinWords::run(llvm::Function& function,
                                         llvm::FunctionAnalysisManager& /*analyses*/) {
  bool isChanged = false;
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : block) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || !callee->isDeclaration() || callee->isIntrinsic()) continue;
      for (llvm::Use& argument : call->args()) isChanged |= rejoin(argument);
    }
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::codegen
