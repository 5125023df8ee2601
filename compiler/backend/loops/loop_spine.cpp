#include "backend/loops/loop_spine.h"

#include "backend/passes/checks.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;

/// Null unless there is just one.
BasicBlock* ordinaryExitOf(const llvm::Loop& loop) {
  SmallVector<BasicBlock*> exits;
  loop.getExitBlocks(exits);
  llvm::erase_if(exits, [](BasicBlock* exit) { return failedCheckAt(*exit).has_value(); });
  return exits.size() == 1 ? exits.front() : nullptr;
}

/// Where an iteration that goes on is sure to go from `block`, if that is known.
BasicBlock* nextOnSpine(BasicBlock& block, const llvm::Loop& loop, const SureGuards& guards) {
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (!branch) return nullptr;
  if (branch->isUnconditional() || guards.contains(branch)) return branch->getSuccessor(0);
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(branch->getCondition()))
    return branch->getSuccessor(known->isOne() ? 0 : 1);
  if (loop.contains(branch->getSuccessor(0)) == loop.contains(branch->getSuccessor(1)))
    return nullptr;
  return branch->getSuccessor(loop.contains(branch->getSuccessor(0)) ? 0 : 1);
}

} // namespace

bool hasOneOrdinaryExit(const llvm::Loop& loop) { return ordinaryExitOf(loop) != nullptr; }

SmallVector<BasicBlock*> findSpine(const llvm::Loop& loop, const llvm::LoopInfo& loops,
                                   const SureGuards& guards) {
  SmallVector<BasicBlock*> spine{loop.getHeader()};
  BasicBlock* next = nextOnSpine(*spine.back(), loop, guards);
  while (next && next != loop.getHeader() && loop.contains(next)) {
    if (const llvm::Loop* inner = loops.getLoopFor(next); inner != &loop) {
      next = ordinaryExitOf(*inner);
      continue;
    }
    spine.push_back(next);
    next = nextOnSpine(*next, loop, guards);
  }
  return spine;
}

} // namespace glen::backend
