// In a loop around a `match`, as in an interpreter or a lexer, every arm jumps back to one indirect
// jump. With a copy of that jump at the end of each arm, an iteration takes one branch less, and
// the processor can learn which arm follows which.
#include "backend/passes/passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using Blocks = SmallVector<BasicBlock*>;

/// Below this LLVM makes no jump table.
constexpr unsigned FewestCases = 5;
constexpr size_t MostCopiedInstructions = 24;
constexpr size_t MostTableEntries = 4096;

struct Dispatch {
  /// From where the arms join to the `switch`, in order.
  Blocks path;
  /// The ends of the arms.
  Blocks arms;
};

Blocks predecessorsIn(const llvm::Loop& loop, BasicBlock* block) {
  llvm::SmallSetVector<BasicBlock*, 8> found;
  for (BasicBlock* predecessor : llvm::predecessors(block))
    if (loop.contains(predecessor)) found.insert(predecessor);
  return {found.begin(), found.end()};
}

std::optional<Dispatch> findDispatch(BasicBlock* end, const llvm::Loop& loop) {
  Dispatch dispatch{.arms = {end}};
  size_t size = 0;
  while (dispatch.arms.size() == 1) {
    BasicBlock* block = dispatch.arms.front();
    size += std::distance(block->getFirstNonPHIIt(), block->end());
    if (size > MostCopiedInstructions || llvm::is_contained(dispatch.path, block)) return {};
    dispatch.path.insert(dispatch.path.begin(), block);
    dispatch.arms = predecessorsIn(loop, block);
  }
  // Without the loop's header on the path, the join is not where the arms end.
  if (!llvm::is_contained(dispatch.path, loop.getHeader())) return {};
  if (dispatch.arms.size() * llvm::succ_size(end) > MostTableEntries) return {};
  llvm::erase_if(dispatch.arms,
                 [&](BasicBlock* arm) { return llvm::is_contained(dispatch.path, arm); });
  return dispatch;
}

/// Moves to the stack every value that enters or leaves a block of `path`, so that the blocks can
/// be copied as they are.
std::vector<llvm::AllocaInst*> spillAround(const Blocks& path) {
  std::vector<llvm::AllocaInst*> slots;
  auto spillPhis = [&](BasicBlock* block) {
    for (llvm::PHINode& phi : llvm::make_early_inc_range(block->phis()))
      if (llvm::AllocaInst* slot = llvm::DemotePHIToStack(&phi)) slots.push_back(slot);
  };
  for (BasicBlock* block : path) {
    spillPhis(block);
    llvm::for_each(llvm::successors(block), spillPhis);
  }
  for (BasicBlock* block : path)
    for (llvm::Instruction* value : llvm::to_vector(llvm::make_pointer_range(*block)))
      if (value->isUsedOutsideOfBlock(block)) slots.push_back(llvm::DemoteRegToStack(*value));
  return slots;
}

/// Gives the copy of the `switch`.
llvm::Instruction* copyAfter(BasicBlock* arm, const Blocks& path) {
  BasicBlock* last = arm;
  for (BasicBlock* block : path) {
    llvm::ValueToValueMapTy copies;
    BasicBlock* copy = llvm::CloneBasicBlock(block, copies, "", block->getParent());
    llvm::remapInstructionsInBlocks({copy}, copies);
    copy->moveAfter(last);
    last->getTerminator()->replaceSuccessorWith(block, copy);
    last = copy;
  }
  return last->getTerminator();
}

/// An arm that jumped to its own start would be a loop, which LLVM would spend registers on. So it
/// goes there by way of the original `switch`.
void copyAfterEach(const Dispatch& dispatch, const llvm::DominatorTree& original) {
  BasicBlock* choice = dispatch.path.back();
  for (BasicBlock* arm : dispatch.arms) {
    llvm::Instruction* copy = copyAfter(arm, dispatch.path);
    for (BasicBlock* start : llvm::successors(choice))
      if (original.dominates(start, arm)) copy->replaceSuccessorWith(start, choice);
  }
}

bool endsInTable(const BasicBlock& block) {
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator());
  return choice && choice->getNumCases() >= FewestCases;
}

std::optional<Dispatch> findLargestDispatch(llvm::Function& function) {
  llvm::LoopInfo loops{llvm::DominatorTree(function)};
  std::optional<Dispatch> largest;
  for (BasicBlock& block : function) {
    llvm::Loop* loop = loops.getLoopFor(&block);
    if (!loop || !endsInTable(block)) continue;
    std::optional<Dispatch> found = findDispatch(&block, *loop);
    if (found && (!largest || found->arms.size() > largest->arms.size())) largest = found;
  }
  return largest;
}

} // namespace

void threadDispatch(llvm::Function& function) {
  if (llvm::none_of(function, endsInTable)) return;
  std::optional<Dispatch> dispatch = findLargestDispatch(function);
  if (!dispatch || dispatch->arms.size() < FewestCases) return;
  BasicBlock* end = dispatch->path.back();
  dispatch->path.push_back(end->splitBasicBlock(end->getTerminator()));
  std::vector<llvm::AllocaInst*> slots = spillAround(dispatch->path);
  copyAfterEach(*dispatch, llvm::DominatorTree(function));
  llvm::removeUnreachableBlocks(function);
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(slots, dominators);
}

} // namespace glen::backend
