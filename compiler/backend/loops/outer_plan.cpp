#include "backend/loops/outer_plan.h"

#include "backend/loops/dependences.h"
#include "backend/loops/stale_values.h"
#include "backend/passes/checks.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Loop;

/// The most instructions that may run in lanes.
constexpr size_t LargestRegion = 250;
/// The most pairs of a load and a store that are tested at run time.
constexpr size_t MostWatchedPairs = 12;
constexpr unsigned FewestIterations = 4;
constexpr const char* EarlyExitsAreTraps = "glen.loop.early_exits_are_traps";

class OuterPlanner {
public:
  OuterPlanner(Loop& inner, LoopAnalyses analyses, llvm::AAResults& aliases)
      : outer_(*inner.getParentLoop()), inner_(inner), analyses_(analyses),
        evolution_(analyses.evolution), aliases_(aliases), region_{&outer_} {}

  std::optional<OuterPlan> run() {
    if (sizeOf(inner_) > LargestRegion || !hasSlowInnerLoop()) return std::nullopt;
    if (!isCounted()) return refuse("the loop around it is short, or can leave early");
    if (!findRegion()) return refuse("another loop comes before it, in the loop around both");
    if (!findSunkStores())
      return refuse("it has effects, so it cannot run ahead of the loop around it");
    std::optional<LanePlan> lanes = LanePlan::make(std::move(region_), analyses_);
    if (!lanes)
      return refuse("it needs what the loop around it computes from one iteration to the next");
    OuterPlan plan{std::move(*lanes), &inner_, sunkStores_};
    if (!findWatchedLoads(plan)) return refuse("the loop around it may write what it reads");
    if (plan.lanes.needed().size() > LargestRegion || !pays(plan))
      return refuse(
          "too much of it would differ from one iteration of the loop around it to the next");
    plan.longestWait = findLongestWait(plan);
    return plan;
  }

private:
  /// Whether even the first lane may go where the program would not. A watched load may give it a
  /// stale value, and it leaves out the calls before the inner loop, which may end the program.
  bool mayFirstLaneStray(const OuterPlan& plan) const {
    const LaneRegion& region = plan.lanes.region();
    auto mayEndProgram = [&](BasicBlock* block) {
      return !inner_.contains(block) && !region.ends.contains(block) &&
             !llvm::isGuaranteedToTransferExecutionToSuccessor(block);
    };
    return !plan.watchedLoads.empty() || llvm::any_of(region.blocks, mayEndProgram);
  }

  /// A later lane may belong to an iteration that a trap forestalls, and have any count.
  bool mayOutlastFirstLane(Loop& loop, const LanePlan& lanes) const {
    const llvm::SCEV* count = evolution_.getSymbolicMaxBackedgeTakenCount(&loop);
    return llvm::isa<llvm::SCEVCouldNotCompute>(count) ||
           !evolution_.isLoopInvariant(count, &outer_) || lanes.isDivergent(loop.getHeader());
  }

  /// Whether the innermost loops of a nest are sure to run at most `limit` times each, in all.
  bool isShort(const Loop& nest, unsigned limit) const {
    unsigned most = evolution_.getSmallConstantMaxTripCount(&nest);
    return most != 0 && most <= limit &&
           llvm::all_of(nest, [&](const Loop* inner) { return isShort(*inner, limit / most); });
  }

  /// Lanes that a trap forestalls are wasted once, but stale loads may waste them at every entry.
  std::optional<uint32_t> findLongestWait(const OuterPlan& plan) const {
    constexpr uint32_t WaitOnce = 1 << 20;
    constexpr uint32_t WaitOften = 1 << 12;
    auto mayOutlast = [&](Loop* loop) { return mayOutlastFirstLane(*loop, plan.lanes); };
    if (!mayFirstLaneStray(plan) && llvm::none_of(inner_.getLoopsInPreorder(), mayOutlast))
      return std::nullopt;
    uint32_t wait = mayCountBeStale_ ? WaitOften : WaitOnce;
    return isShort(inner_, wait) ? std::nullopt : std::optional(wait);
  }

  std::nullopt_t refuse(StringRef reason) const {
    if (inner_.isInnermost()) remarkObstacle(inner_, reason);
    return std::nullopt;
  }

  /// Only a trap may end the outer loop early, so the work of the lanes is not wasted.
  bool isCounted() {
    if (!outer_.isLoopSimplifyForm() || !outer_.isRotatedForm()) return false;
    SmallVector<Loop::Edge> exits;
    outer_.getExitEdges(exits);
    auto isEarly = [&](Loop::Edge exit) {
      return exit.first != outer_.getLoopLatch() && !leadsToTrap(exit.second);
    };
    unsigned most = evolution_.getSmallConstantMaxTripCount(&outer_);
    bool endsEarly =
        llvm::any_of(exits, isEarly) && !llvm::getBooleanLoopAttribute(&outer_, EarlyExitsAreTraps);
    return !endsEarly && (most == 0 || most >= FewestIterations) &&
           !llvm::isa<llvm::SCEVCouldNotCompute>(
               evolution_.getExitCount(&outer_, outer_.getLoopLatch())) &&
           canExpandBefore(evolution_.getSymbolicMaxBackedgeTakenCount(&outer_), outer_,
                           evolution_);
  }

  bool hasSlowInnerLoop() {
    return llvm::any_of(inner_.getLoopsInPreorder(), [&](Loop* loop) {
      return loop->isInnermost() && !isRarelyRun(*loop) && !suitsLoopVectorizer(*loop, analyses_);
    });
  }

  /// The way to the inner loop, that loop, and its exits. A slow copy of a loop is left out.
  bool findRegion() {
    llvm::SmallSetVector<BasicBlock*, 16> members;
    members.insert(inner_.getHeader());
    for (size_t next = 0; next < members.size(); ++next)
      if (members[next] != outer_.getHeader())
        members.insert_range(llvm::predecessors(members[next]));
    SmallVector<BasicBlock*> exits;
    inner_.getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits)
      if (outer_.contains(exit)) region_.ends.insert(exit);

    for (BasicBlock* block : blocksInOrder(outer_, analyses_.loops)) {
      if (!members.contains(block) && !region_.ends.contains(block)) continue;
      Loop* owner = analyses_.loops.getLoopFor(block);
      if (owner != &outer_ && !inner_.contains(owner)) return false;
      if (!owner->isLoopSimplifyForm() || (owner != &outer_ && !leavesOneLevel(*owner)))
        return false;
      region_.blocks.insert(block);
      if (region_.ends.contains(block)) continue;
      for (BasicBlock* next : llvm::successors(block)) {
        bool isGuard = block->getTerminator()->getMetadata(LoopGuardMetadata) != nullptr;
        if (!outer_.contains(next) || (isGuard && !members.contains(next)))
          region_.stops.insert({block, next});
      }
    }
    return !region_.ends.empty();
  }

  /// Whether each of a loop's exits is a trap, or else in the loop right around it.
  bool leavesOneLevel(const Loop& loop) const {
    SmallVector<BasicBlock*> exits;
    loop.getUniqueExitBlocks(exits);
    return llvm::all_of(exits, [&](BasicBlock* exit) {
      return !outer_.contains(exit) || analyses_.loops.getLoopFor(exit) == loop.getParentLoop();
    });
  }

  bool findSunkStores() {
    SmallVector<llvm::StoreInst*, 2> stores;
    BasicBlock* latch = inner_.getLoopLatch();
    BasicBlock* exit = region_.ends.front();
    for (BasicBlock* block : llvm::make_filter_range(
             region_.blocks, [&](BasicBlock* each) { return inner_.contains(each); })) {
      for (Instruction& instruction : *block) {
        if (!instruction.mayHaveSideEffects() || isMarker(instruction)) continue;
        auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
        if (!store || !store->isSimple() || !inner_.isLoopInvariant(store->getPointerOperand()) ||
            region_.ends.size() > 1 || exit->getUniquePredecessor() != latch ||
            analyses_.loops.getLoopFor(block) != &inner_ ||
            !analyses_.dominators.dominates(block, latch))
          return false;
        stores.push_back(store);
      }
    }
    for (llvm::StoreInst* store : stores) {
      auto* last = llvm::PHINode::Create(store->getValueOperand()->getType(), 1, "", exit->begin());
      last->addIncoming(store->getValueOperand(), latch);
      sunkStores_.emplace_back(store, last);
    }
    return true;
  }

  /// The lanes load before the iterations that come earlier have run.
  bool findWatchedLoads(OuterPlan& plan) {
    Dependences dependences(outer_, analyses_, aliases_);
    size_t pairs = 0;
    for (Instruction* instruction : plan.lanes.needed()) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
      if (!load) continue;
      SmallVector<llvm::StoreInst*, 2> stores;
      for (Instruction* write : dependences.writesBefore(*load)) {
        auto* store = llvm::dyn_cast<llvm::StoreInst>(write);
        if (!store || !store->isSimple()) return false;
        // To test each store of another loop would keep that one from being vectorized.
        if (!inner_.contains(store) && analyses_.loops.getLoopFor(store->getParent()) != &outer_)
          return false;
        stores.push_back(store);
      }
      if (stores.empty()) continue;
      StaleEffect effect = effectOfStaleValue(*load, plan.lanes, inner_, evolution_);
      if (effect == StaleEffect::MayFault) return false;
      if (effect == StaleEffect::MayProlong) {
        // That wastes the whole wait, so it must at least be unlikely.
        if (llvm::any_of(stores, [&](auto* store) { return areInOneArray(*load, *store); }))
          return false;
        mayCountBeStale_ = true;
      }
      pairs += stores.size();
      plan.watchedLoads.emplace_back(load, stores);
      if (isMonotonic(*load, plan.lanes)) plan.monotonicLoads.insert(load);
    }
    return pairs <= MostWatchedPairs;
  }

  bool areInOneArray(llvm::LoadInst& load, llvm::StoreInst& store) const {
    auto baseOf = [&](llvm::Value* address) {
      return evolution_.getPointerBase(evolution_.getSCEV(address));
    };
    return baseOf(load.getPointerOperand()) == baseOf(store.getPointerOperand());
  }

  /// Whether a load runs in every iteration of its loop, in all lanes, at an address that is
  /// computed from counters and moves by a fixed step.
  bool isMonotonic(llvm::LoadInst& load, const LanePlan& lanes) {
    Loop* loop = analyses_.loops.getLoopFor(load.getParent());
    const auto* address =
        llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(load.getPointerOperand()));
    if (loop == &outer_ || !address || address->getLoop() != loop || !address->isAffine() ||
        lanes.isDivergent(loop->getHeader()))
      return false;
    BasicBlock* block = load.getParent();
    while (block && block != loop->getHeader()) block = lanes.twinOf(block);
    return block && isComputedFromCounters(load.getPointerOperand(), *loop);
  }

  static bool isComputedFromCounters(llvm::Value* value, const Loop& loop, unsigned depth = 0) {
    constexpr unsigned Deepest = 6;
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!instruction || !loop.contains(instruction)) return true;
    if (llvm::isa<llvm::PHINode>(instruction)) return instruction->getParent() == loop.getHeader();
    return depth < Deepest && !instruction->mayReadFromMemory() && !instruction->isIntDivRem() &&
           llvm::all_of(
               instruction->operand_values(),
               [&](llvm::Value* operand) {
                 return isComputedFromCounters(operand, loop, depth + 1);
               });
  }

  /// Whether the lanes leave a loop at different times, which no count foretells.
  bool isSearch(Loop& loop, const LanePlan& lanes) const {
    return lanes.isDivergent(loop.getHeader()) &&
           !evolution_.hasLoopInvariantBackedgeTakenCount(&loop);
  }

  /// Compares the work that the innermost loops do in vectors with what they do for each lane.
  bool pays(OuterPlan& plan) {
    constexpr unsigned GatherCost = 2;
    constexpr unsigned WatchCost = 4;
    constexpr unsigned ScalarCost = 2;
    const LanePlan& lanes = plan.lanes;
    unsigned scalarWork = 0;
    unsigned workPerLane = 0;
    bool usesVectors = false;
    for (Instruction* instruction : lanes.needed()) {
      BasicBlock* block = instruction->getParent();
      if (!inner_.contains(block) || !analyses_.loops.getLoopFor(block)->isInnermost() ||
          llvm::isa<llvm::PHINode>(instruction))
        continue;
      ++scalarWork;
      usesVectors |= lanes.formOf(instruction) == Form::Vector;
      auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
      // A search mostly ends at once, but lanes would go on until the last of them had ended.
      if (load && lanes.formOf(load) == Form::Vector &&
          isSearch(*analyses_.loops.getLoopFor(block), lanes))
        return false;
      if (lanes.formOf(instruction) != Form::Scalars) continue;
      // Lanes that wait on one another, and on memory too, gain nothing.
      if ((load || instruction->isIntDivRem()) && lanes.isDivergent(block)) return false;
      plan.gathers |= load != nullptr;
      bool isWatched = llvm::is_contained(llvm::make_first_range(plan.watchedLoads), load);
      if (isWatched && !plan.monotonicLoads.contains(load)) workPerLane += WatchCost;
      bool isInAddress = llvm::isa<llvm::GetElementPtrInst>(instruction) ||
                         instruction->getOpcode() == Instruction::Add;
      if (load)
        workPerLane += GatherCost;
      else if (!isInAddress)
        workPerLane += ScalarCost;
    }
    return usesVectors && 2 * workPerLane <= scalarWork;
  }

  Loop& outer_;
  Loop& inner_;
  LoopAnalyses analyses_;
  llvm::ScalarEvolution& evolution_;
  llvm::AAResults& aliases_;
  LaneRegion region_;
  SmallVector<std::pair<llvm::StoreInst*, llvm::PHINode*>, 2> sunkStores_;
  bool mayCountBeStale_ = false;
};

} // namespace

void markEarlyExitsAsTraps(Loop& loop) {
  llvm::addStringMetadataToLoop(&loop, EarlyExitsAreTraps, 1);
}

bool suitsLoopVectorizer(Loop& loop, LoopAnalyses analyses) {
  llvm::ScalarEvolution& evolution = analyses.evolution;
  if (!loop.isLoopSimplifyForm() || loop.getExitingBlock() != loop.getLoopLatch() ||
      !evolution.hasLoopInvariantBackedgeTakenCount(&loop))
    return false;
  return llvm::all_of(loop.getHeader()->phis(), [&](llvm::PHINode& phi) {
    llvm::RecurrenceDescriptor reduction;
    if (asCounter(phi, loop, evolution)) return true;
    if (llvm::RecurrenceDescriptor::isReductionPHI(&phi, &loop, reduction, nullptr, nullptr,
                                                   &analyses.dominators, &evolution))
      return !reduction.hasExactFPMath();
    return llvm::RecurrenceDescriptor::isFixedOrderRecurrence(&phi, &loop, &analyses.dominators);
  });
}

std::optional<OuterPlan> planOuterLoop(Loop& inner, llvm::FunctionAnalysisManager& analyses) {
  llvm::Function& function = *inner.getHeader()->getParent();
  return OuterPlanner(inner, LoopAnalyses::of(function, analyses),
                      analyses.getResult<llvm::AAManager>(function))
      .run();
}

/// The innermost pair of loops comes first, since fewer of its lanes differ.
std::vector<OuterPlan> planOuterLoops(llvm::Function& function,
                                      llvm::FunctionAnalysisManager& analyses) {
  std::vector<OuterPlan> plans;
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  SmallVector<Loop*, 4> outerFirst = found.loops.getLoopsInPreorder();
  for (Loop* inner : llvm::reverse(outerFirst)) {
    Loop* outer = inner->getParentLoop();
    auto overlaps = [&](const OuterPlan& plan) {
      return outer->contains(&plan.outer()) || plan.outer().contains(outer);
    };
    if (!outer || isRarelyRun(*inner) || llvm::any_of(plans, overlaps) ||
        isColdInProfile(*inner, analyses))
      continue;
    std::optional<OuterPlan> plan = planOuterLoop(*inner, analyses);
    if (plan) plans.push_back(std::move(*plan));
  }
  return plans;
}

} // namespace glen::backend
