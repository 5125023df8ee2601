#include "backend/loops/search_plan.h"

#include "backend/loops/dependences.h"

namespace glen::backend {
namespace {

constexpr size_t LargestSearch = 40;
constexpr unsigned FewestIterations = 32;

bool hasEffect(const llvm::BasicBlock* block) {
  return llvm::any_of(*block, [](const llvm::Instruction& instruction) {
    return instruction.mayHaveSideEffects() && !isMarker(instruction);
  });
}

/// Lanes are cheap only if they all run the same vector instructions.
bool pays(const LanePlan& plan) {
  bool loadsVector = false;
  for (llvm::Instruction* instruction : plan.needed()) {
    Form form = plan.formOf(instruction);
    bool isLoad = llvm::isa<llvm::LoadInst>(instruction);
    if (form == Form::Scalars || (isLoad && plan.isDivergent(instruction->getParent())))
      return false;
    loadsVector |= isLoad && form == Form::Vector;
  }
  return loadsVector;
}

} // namespace

std::optional<LanePlan> planSearch(llvm::Loop& loop, LoopAnalyses analyses) {
  llvm::ScalarEvolution& evolution = analyses.evolution;
  if (!loop.isInnermost() || isRarelyRun(loop) || !loop.isLoopSimplifyForm() ||
      sizeOf(loop) > LargestSearch || llvm::any_of(loop.blocks(), hasEffect))
    return std::nullopt;
  unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  if ((most > 0 && most < FewestIterations) ||
      !canExpandBefore(evolution.getSymbolicMaxBackedgeTakenCount(&loop), loop, evolution))
    return std::nullopt;

  LaneRegion region{&loop};
  region.blocks.insert_range(blocksInOrder(loop, analyses.loops));
  for (llvm::PHINode& phi : loop.getHeader()->phis()) region.wanted.push_back(&phi);
  SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  bool searches = false;
  for (Edge exit : exits) {
    // The lanes stay below the least of the exits' counts.
    bool isCounted =
        !llvm::isa<llvm::SCEVCouldNotCompute>(evolution.getExitCount(&loop, exit.first));
    (isCounted ? region.impossible : region.stops).insert(exit);
    searches |= !isCounted && !leadsToTrap(exit.second);
  }
  std::optional<LanePlan> plan =
      searches ? LanePlan::make(std::move(region), analyses) : std::nullopt;
  return plan && pays(*plan) ? plan : std::nullopt;
}

} // namespace glen::backend
