#include "backend/loops/stale_values.h"

#include "backend/loops/lane_builder.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

/// The instructions in lanes, and the branches, that use what `load` gives, at any remove.
SmallVector<Instruction*, 16> dependentsOf(llvm::LoadInst& load, const LanePlan& lanes) {
  const LaneRegion& region = lanes.region();
  auto isInLanes = [&](Instruction& instruction) {
    if (!instruction.isTerminator()) return lanes.isNeeded(instruction);
    return region.blocks.contains(instruction.getParent()) &&
           !region.ends.contains(instruction.getParent());
  };
  llvm::SmallSetVector<Instruction*, 16> reached;
  for (SmallVector<Instruction*> pending{&load}; !pending.empty();) {
    for (llvm::User* user : pending.pop_back_val()->users()) {
      auto* each = llvm::cast<Instruction>(user);
      if (isInLanes(*each) && reached.insert(each)) pending.push_back(each);
    }
  }
  return reached.takeVector();
}

/// Any test may be what makes a later load safe, as a length or a tag does for a pointer. The
/// pointer may come straight from a store, and so be newer than what is tested.
bool mayGuardFault(BasicBlock* branch, const LanePlan& lanes, const llvm::Loop& inner) {
  const auto& blocks = lanes.region().blocks;
  auto comesAfter = [&](BasicBlock* block) {
    return llvm::find(blocks, block) > llvm::find(blocks, branch) ||
           (inner.contains(block) && inner.contains(branch));
  };
  return llvm::any_of(lanes.needed(), [&](Instruction* each) {
    return mayFault(*each) && comesAfter(each->getParent());
  });
}

/// Any choice may, by the values that it picks, unless it is inside the only loop and that is
/// counted.
bool mayDecideCount(BasicBlock* branch, const LanePlan& lanes, const llvm::Loop& inner,
                    llvm::ScalarEvolution& evolution) {
  auto isFollowed = [&](BasicBlock* next) { return lanes.isFollowed({branch, next}); };
  if (llvm::count_if(llvm::successors(branch), isFollowed) < 2) return false;
  SmallVector<Edge> exits;
  inner.getExitEdges(exits);
  auto mayBeDecided = [&](Edge exit) {
    return lanes.isFollowed(exit) &&
           (exit.first == branch ||
            llvm::isa<llvm::SCEVCouldNotCompute>(evolution.getExitCount(&inner, exit.first)));
  };
  return !inner.isInnermost() || !inner.contains(branch) || llvm::any_of(exits, mayBeDecided);
}

} // namespace

StaleEffect effectOfStaleValue(llvm::LoadInst& load, const LanePlan& lanes, const llvm::Loop& inner,
                               llvm::ScalarEvolution& evolution) {
  StaleEffect effect = StaleEffect::Harmless;
  for (Instruction* dependent : dependentsOf(load, lanes)) {
    if (mayFault(*dependent)) return StaleEffect::MayFault;
    if (!dependent->isTerminator()) continue;
    BasicBlock* branch = dependent->getParent();
    if (mayGuardFault(branch, lanes, inner)) return StaleEffect::MayFault;
    if (mayDecideCount(branch, lanes, inner, evolution)) effect = StaleEffect::MayProlong;
  }
  return effect;
}

} // namespace glen::backend
