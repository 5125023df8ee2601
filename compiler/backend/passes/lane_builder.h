// Writes the body of a loop again, so that each vector lane runs one iteration of it.
#pragma once

#include "backend/llvm.h"

#include "llvm/Analysis/LoopInfo.h"

namespace glen::backend {

/// Branches become masks, so every lane computes every instruction, and must be able to harmlessly.
/// An inner loop goes on until no lane is left in it. No lane's arithmetic changes in any way.
class LaneBuilder {
public:
  LaneBuilder(llvm::IRBuilder<>& builder, llvm::LoopInfo& loops, unsigned lanes)
      : builder_(builder), loops_(loops), lanes_(lanes) {}

  /// Whether an instruction can run in lanes that would not have reached it.
  static bool canWiden(const llvm::Instruction& instruction);

  llvm::Type* widen(llvm::Type* scalar) const { return llvm::FixedVectorType::get(scalar, lanes_); }
  void define(llvm::Value* scalar, llvm::Value* vector) { vectors_[scalar] = vector; }
  /// A value from outside the loop is the same in all lanes.
  llvm::Value* vectorOf(llvm::Value* scalar);
  /// Emits one iteration of `loop`, whose header's phis are defined, for the lanes in `mask`.
  void emitIteration(llvm::Loop& loop, llvm::Value* mask);

private:
  using Edge = std::pair<llvm::BasicBlock*, llvm::BasicBlock*>;

  llvm::Value* joinPredecessors(llvm::BasicBlock& block);
  void emitBlock(llvm::BasicBlock& block, llvm::Value* mask);
  llvm::Value* emit(llvm::Instruction& instruction);
  void emitInnerLoop(llvm::Loop& loop);
  llvm::PHINode* addCarried(llvm::Value* first, llvm::BasicBlock* before);

  llvm::IRBuilder<>& builder_;
  llvm::LoopInfo& loops_;
  unsigned lanes_;
  DenseMap<llvm::Value*, llvm::Value*> vectors_;
  /// The lanes that take each edge.
  DenseMap<Edge, llvm::Value*> edgeMasks_;
  /// The lanes that have left the inner loop for each of its exit blocks, whose phis are defined.
  DenseMap<llvm::BasicBlock*, llvm::Value*> exitMasks_;
};

} // namespace glen::backend
