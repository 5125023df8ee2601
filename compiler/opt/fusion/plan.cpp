// Applies the rules in chain.h.
#include "opt/fusion/chain.h"

namespace glen::opt {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

/// The most steps of a stage that may be run more than once for each element.
constexpr uint32_t MostRepeatedSteps = 400;

/// What the first call in a stage's loop calls.
ir::FunctionId stepOf(const mono::Instance& stage) {
  for (const ir::Block& block : stage.body->blocks)
    for (const Instruction& instruction : block.instructions)
      if (block.isInLoop && instruction.op == Op::Call) return instruction.detail.callee().function;
  llvm_unreachable("a stage calls its callable");
}

/// Where the stages may run. The last is rehearsed at its own place, even if its list has no use.
SmallVector<Position> endsOf(const Chain& chain) {
  SmallVector<Position> ends = chain.result().all;
  if (chain.stages.size() > 1) ends.push_back(chain.result().origin);
  return ends;
}

class Planner {
public:
  Planner(mono::Module& module, const mono::Instance& function, const BodyIndex& index,
          Footprints& footprints, Chain& chain)
      : module_(module), types_(module.types), function_(function), index_(index),
        footprints_(footprints), chain_(chain), start_(chain.stages.front().uses.origin),
        region_(index.between(start_, endsOf(chain))) {}

  bool run() {
    auto canDelayStage = [&](const Stage& stage) { return canDelay(stage); };
    if (!findConsumer() || !llvm::all_of(chain_.stages, canDelayStage) || !isUndisturbed())
      return false;
    chooseRehearsals();
    return repeatsLittle();
  }

private:
  bool findConsumer() {
    const ListUses& result = chain_.result();
    if (!result.elements.empty()) {
      chain_.loop = findElementLoop(index_, result);
      if (!chain_.loop) return false;
    }
    // A list that is made once may be worth keeping for a loop that uses it many times.
    ir::BlockId consumer =
        chain_.loop ? index_.predecessorsOf(chain_.loop->header).front() : result.origin.block;
    SmallVector<Loop, 2> loops = index_.loopsAround(consumer);
    if (!loops.empty() && loops.back().header > start_.block) return false;
    if (result.lengths.size() > (chain_.loop ? 1 : 0))
      for (auto [position, stage] : llvm::enumerate(chain_.stages))
        if (stage.isFilter) chain_.countedStage = position;
    return true;
  }

  ir::TypeId resultOf(const Stage& stage) const {
    return module_.functions[stage.step].signature.result.id;
  }

  /// A list would keep its elements until it is dropped. That shows if they are owners, or if they
  /// are new strings, since the views of one go stale with its last copy.
  bool canDelay(const Stage& stage) {
    const Footprint& step = footprints_.of(stage.step);
    ir::Traits made = types_.traits(resultOf(stage));
    if (!step.onlyReads() || !made.isCopyable || (made.holdsShared && step.allocates)) return false;
    auto endsCallable = [&](Position at) {
      return index_[at].op == Op::Drop && llvm::binary_search(region_, at);
    };
    return index_.isSteady(stage.source) && index_.isSteady(stage.callable) &&
           llvm::none_of(index_.usesOf(stage.callable), endsCallable);
  }

  /// That of all in `positions` that is not the chain's own.
  Footprint footprintOfOthers(ArrayRef<Position> positions) {
    Footprint all;
    for (Position at : positions) {
      bool isBackEdge = chain_.loop && at.block == chain_.loop->latch;
      if (!isBackEdge && !chain_.isOfLists(index_[at])) all |= footprints_.of(at, index_);
    }
    return all;
  }

  bool isUndisturbed() {
    Footprint others = footprintOfOthers(region_);
    bool isFrozen = isDeeplyFrozen(types_, function_, index_, chain_.source());
    Footprint needed = isFrozen ? Footprint() : footprints_.ofUsing(index_.typeOf(chain_.source()));
    for (const Stage& stage : chain_.stages) {
      isFrozen &= isDeeplyFrozen(types_, function_, index_, stage.callable);
      if (!isFrozen) {
        needed |= footprints_.of(stage.step);
        needed |= footprints_.ofUsing(index_.typeOf(stage.callable));
        needed |= footprints_.ofUsing(resultOf(stage));
      }
      // The originals of the strings in a list must last for as long as it would have.
      ir::TypeId element = types_[index_.typeOf(stage.uses.aliases.front())].element();
      if (types_.traits(element).holdsShared)
        others |= footprintOfOthers(index_.after(stage.uses.origin, stage.uses.drops));
    }
    return !needed.dependsOn(others);
  }

  /// Whether some path from the first stage may go around the loop, or leave it before its end.
  bool mayLeaveEarly() const {
    std::vector<Position> iteration;
    if (chain_.loop)
      iteration = index_.between(chain_.loop->element, Position{chain_.loop->latch, 1});
    auto leadsToLatch = [&](ir::BlockId id) {
      return llvm::binary_search(iteration, Position{id});
    };
    return llvm::any_of(region_, [&](Position at) {
      bool isLoopTest = chain_.loop && at.block == chain_.loop->header;
      return index_[at].op == Op::Branch && !isLoopTest &&
             !llvm::all_of(index_[at].targets, leadsToLatch);
    });
  }

  void chooseRehearsals() {
    bool isFollowedByEvents = mayLeaveEarly() || footprintOfOthers(region_).hasEvents();
    for (size_t position : llvm::reverse(llvm::seq(chain_.stages.size()))) {
      Stage& stage = chain_.stages[position];
      bool mayStop = footprints_.of(stage.step).mayStop ||
                     mustCheckItems(types_, index_.body(), chain_, position);
      bool isNeeded = chain_.loop || (chain_.countedStage && position <= *chain_.countedStage);
      stage.isRehearsed =
          position == chain_.countedStage || (mayStop && (isFollowedByEvents || !isNeeded));
      isFollowedByEvents |= mayStop;
    }
  }

  bool repeatsLittle() const {
    unsigned runs = chain_.loop ? 1 : 0;
    for (const Stage& stage : llvm::reverse(chain_.stages)) {
      runs += stage.isRehearsed ? 1 : 0;
      const Footprint& step = footprints_.of(stage.step);
      if (runs > 1 && (step.steps > MostRepeatedSteps || step.allocates)) return false;
    }
    return true;
  }

  mono::Module& module_;
  ir::Types& types_;
  const mono::Instance& function_;
  const BodyIndex& index_;
  Footprints& footprints_;
  Chain& chain_;
  Position start_;
  /// What may run between the first stage and a use of the last list.
  std::vector<Position> region_;
};

} // namespace

Stage::Stage(const mono::Module& module, const BodyIndex& index, ListUses uses)
    : uses(std::move(uses)) {
  const Instruction& call = index[this->uses.origin];
  const mono::Instance& callee = module.functions[call.detail.callee().function];
  location = call.location;
  isFilter = callee.role == ir::Role::Filters;
  source = call.operands[0];
  callable = call.operands[1];
  step = stepOf(callee);
}

/// A filter passes on only what it has checked itself.
bool mustCheckItems(ir::Types& types, const ir::Body& body, const Chain& chain, size_t position) {
  if (position > 0 && chain.stages[position - 1].isFilter) return false;
  return types.canBeStale(types[body.locals[chain.stages[position].source].type].element());
}

std::optional<Chain> planChain(mono::Module& module, const mono::Instance& function,
                               const BodyIndex& index, Footprints& footprints,
                               ArrayRef<Stage> stages) {
  Chain chain{.stages = SmallVector<Stage, 2>(stages)};
  if (!Planner(module, function, index, footprints, chain).run()) return std::nullopt;
  return chain;
}

} // namespace glen::opt
