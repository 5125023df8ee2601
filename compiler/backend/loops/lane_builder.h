// Writes the code that a `LanePlan` describes.
#pragma once

#include "backend/loops/lane_values.h"

namespace glen::backend {

/// Branches become masks, and an inner loop goes on until no lane is left in it. No lane's
/// arithmetic changes in any way, and no lane loads what its iteration would not.
class LaneBuilder {
public:
  struct Hooks {
    /// Branches away if any lane of the mask is set, and leaves the builder where the others go on.
    std::function<void(llvm::Value* mask)> stop;
    /// These follow each load, and each inner loop with the blocks that it has become, up to the
    /// one after it. Either may be empty.
    std::function<void(llvm::LoadInst& original)> afterLoad;
    std::function<void(llvm::Loop& original, ArrayRef<llvm::BasicBlock*> blocks)> afterLoop;
  };

  /// The lanes stop once their inner loops have run `longestWait` iterations in all.
  LaneBuilder(const LanePlan& plan, const llvm::LoopInfo& loops, LaneIrBuilder& builder,
              unsigned lanes, Hooks hooks, std::optional<uint32_t> longestWait = {});

  /// Lane 0 has the value `first`.
  void defineCounter(llvm::PHINode& counter, llvm::Value* first, llvm::Value* step);
  /// Gives the lanes that have come to a stop after the last load, which `Hooks::stop` has not had.
  llvm::Value* emitRegion();

  /// Branches to `target` if any lane of the mask is set, and goes on in a new block.
  void leaveIfAny(llvm::Value* mask, llvm::BasicBlock& target);

  LaneValues& values() { return values_; }
  /// The lanes that have come to a block.
  llvm::Value* maskOf(llvm::BasicBlock* block) const { return masks_.lookup({nullptr, block}); }

private:
  void emitIteration(const llvm::Loop& loop, llvm::Value* mask);
  llvm::Value* join(llvm::BasicBlock& block);
  void emitBlock(llvm::BasicBlock& block, llvm::Value* mask);
  void emitBranch(llvm::BasicBlock& block, llvm::Value* mask);
  llvm::Value* conditionOf(Edge edge);
  Parts emit(llvm::Instruction& instruction, llvm::Value* mask);
  llvm::Value* emitVector(llvm::Instruction& instruction, llvm::Value* mask);
  llvm::Value* emitScalar(llvm::Instruction& instruction, unsigned lane, llvm::Value* mask);
  llvm::Value* countIteration();
  void emitInnerLoop(llvm::Loop& loop, llvm::Value* mask);
  void keepExitValues(llvm::Loop& loop, llvm::function_ref<llvm::PHINode*(llvm::Value*)> carry);
  void skipIfIdle(llvm::Value* mask, llvm::function_ref<void(llvm::Value* mask)> emitActive);
  void flushStops();
  llvm::BasicBlock* addBlock(const char* name);
  void define(llvm::Value* value, Parts parts);
  void defineMask(Edge edge, llvm::Value* mask);

  const LanePlan& plan_;
  const LaneRegion& region_;
  const llvm::LoopInfo& loops_;
  LaneIrBuilder& builder_;
  unsigned lanes_;
  Hooks hooks_;
  std::optional<uint32_t> longestWait_;
  LaneValues values_;
  /// The lanes that take each edge. That from null stands for all the edges to a block.
  DenseMap<Edge, llvm::Value*> masks_;
  /// What has been defined, in order, so that `skipIfIdle` can give its part phis.
  SmallVector<llvm::Value*> definedValues_;
  SmallVector<Edge> definedMasks_;
  SmallVector<llvm::BasicBlock*> addedBlocks_;
  /// The exit blocks whose phis and masks their loop has defined.
  DenseSet<llvm::BasicBlock*> joined_;
  llvm::Value* stopping_;
  /// How many more iterations the inner loops may run, if that is limited.
  llvm::AllocaInst* patience_ = nullptr;
  /// What an idle lane of a gather loads.
  llvm::AllocaInst* harmless_ = nullptr;
};

/// Whether an instruction can fault in a lane that the program would not have run.
bool mayFault(const llvm::Instruction& instruction);
/// Gives a slot in the function's frame.
llvm::AllocaInst* addSlot(llvm::Function& function, llvm::Type* type);
/// Keeps LLVM from vectorizing or unrolling the loop that this branch closes.
void markVectorized(llvm::BranchInst& backEdge);

} // namespace glen::backend
