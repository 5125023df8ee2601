// Finds the chains in the user's functions. A chain may begin in a callee that returns its list,
// and end in one that takes it, such as `sum`, so those are inlined on trial.
#include "opt/edit/inline_call.h"
#include "opt/fusion/chain.h"
#include "opt/passes.h"

#include <map>

namespace glen::opt {
namespace {

using ir::FunctionId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

constexpr size_t LargestInlined = 200;
constexpr unsigned MostInlinedForChain = 12;
constexpr size_t LongestChain = 8;
/// Each attempt takes time in proportion to its function, so a very long one gets fewer.
constexpr size_t InstructionsForAttempts = 200'000;

class ChainFinder {
public:
  ChainFinder(mono::Module& module, Footprints& footprints)
      : module_(module), footprints_(footprints) {
    for (FunctionId id : module.functions.ids())
      if (isStage(id)) listTypes_.insert(module.functions[id].signature.result.id);
  }

  void run(FunctionId id) {
    function_ = id;
    SmallVector<LocalId> lists;
    for (const ir::Block& block : function().body->blocks)
      for (const Instruction& instruction : block.instructions)
        if (instruction.op == Op::Call && givesChain(calleeOf(instruction)))
          lists.push_back(instruction.result);
    if (lists.empty()) return;
    originals_.try_emplace(id, function());
    reindex();
    size_t attempts = InstructionsForAttempts / sizeOf(*function().body);
    // From last to first, so that each chain is found from its end.
    for (LocalId list : llvm::reverse(ArrayRef(lists).take_back(attempts))) {
      if (!index_->definitionOf(list) || !findUses(module_, *index_, list)) continue;
      ir::Body before = *function().body;
      if (!tryToFuse(list)) function().body = std::move(before);
      reindex();
    }
  }

private:
  mono::Instance& function() { return module_.functions[function_]; }
  void reindex() { index_.emplace(module_.types, function()); }
  static FunctionId calleeOf(const Instruction& call) { return call.detail.callee().function; }
  FunctionId makerOf(LocalId list) { return calleeOf(*index_->definitionOf(list, Op::Call)); }
  bool isStage(FunctionId id) { return module_.functions[id].isStageOfChain(); }

  /// The function as it was before any chain in it was fused.
  const mono::Instance& originalOf(FunctionId id) {
    auto saved = originals_.find(id);
    return saved == originals_.end() ? module_.functions[id] : saved->second;
  }

  bool isInlinable(FunctionId id) {
    const mono::Instance& callee = originalOf(id);
    return callee.body && sizeOf(*callee.body) <= LargestInlined && canInline(module_, callee);
  }

  /// Whether the function is a stage, or returns what one gives.
  bool givesChain(FunctionId id) {
    if (isStage(id)) return true;
    const mono::Instance& callee = originalOf(id);
    if (!callee.body || !listTypes_.contains(callee.signature.result.id)) return false;
    // The first answer ends a recursion.
    if (auto [known, isNew] = givesChain_.try_emplace(id, false); !isNew) return known->second;
    auto returns = llvm::filter_to_vector(
        llvm::map_range(callee.body->blocks,
                        [](const ir::Block& each) { return &each.terminator(); }),
        [](const Instruction* last) { return last->op == Op::Return; });
    if (returns.size() != 1 || !isInlinable(id)) return false;
    BodyIndex index(module_.types, callee);
    LocalId list = originOf(index, returns.front()->operand());
    bool gives = list && givesChain(calleeOf(*index.definitionOf(list, Op::Call)));
    return givesChain_[id] = gives;
  }

  bool tryToInline(Position call) {
    FunctionId callee = calleeOf((*index_)[call]);
    if (inlined_++ >= MostInlinedForChain || !isInlinable(callee)) return false;
    inlineCall(module_, *function().body, call, originalOf(callee));
    reindex();
    return true;
  }

  /// Inlines the calls that only pass on `list`, and gives the result of the stage that makes it.
  LocalId exposeStage(LocalId alias) {
    for (LocalId list; (list = originOf(*index_, alias)) && givesChain(makerOf(list));) {
      if (isStage(makerOf(list))) return list;
      if (!tryToInline(*index_->definitionOf(list))) break;
    }
    return {};
  }

  bool exposeConsumers(LocalId list) {
    while (std::optional<ListUses> uses = findUses(module_, *index_, list)) {
      if (uses->calls.empty()) return true;
      if (!tryToInline(uses->calls.front())) break;
    }
    return false;
  }

  /// Whether `list` has no use but as the source of the stage that gives `next`.
  bool onlyFeeds(LocalId list, LocalId next) {
    std::optional<ListUses> uses = findUses(module_, *index_, list);
    return uses && uses->lengths.empty() && uses->elements.empty() && uses->calls.size() == 1 &&
           uses->aliases.contains(index_->definitionOf(next, Op::Call)->operand()) &&
           (*index_)[uses->calls.front()].result == next;
  }

  bool tryToFuse(LocalId end) {
    inlined_ = 0;
    SmallVector<LocalId> lists{exposeStage(end)};
    if (!lists.front() || !exposeConsumers(lists.front())) return false;
    while (lists.size() < LongestChain) {
      LocalId source = index_->definitionOf(lists.front(), Op::Call)->operand();
      LocalId origin = originOf(*index_, source);
      if (!origin || !givesChain(makerOf(origin)) || !onlyFeeds(origin, lists.front())) break;
      LocalId earlier = exposeStage(source);
      if (!earlier || !onlyFeeds(earlier, lists.front())) break;
      lists.insert(lists.begin(), earlier);
    }
    auto stages = llvm::map_to_vector<2>(lists, [&](LocalId list) {
      return Stage(module_, *index_, *findUses(module_, *index_, list));
    });
    for (ArrayRef<Stage> rest = stages; !rest.empty(); rest.consume_front()) {
      if (std::optional<Chain> chain = planChain(module_, function(), *index_, footprints_, rest)) {
        fuse(module_, *function().body, *chain);
        return true;
      }
    }
    return false;
  }

  mono::Module& module_;
  Footprints& footprints_;
  /// Those that the program's stages give.
  DenseSet<ir::TypeId> listTypes_;
  std::map<FunctionId, mono::Instance> originals_;
  DenseMap<FunctionId, bool> givesChain_;

  FunctionId function_;
  std::optional<BodyIndex> index_;
  unsigned inlined_ = 0;
};

} // namespace

void fuseChains(mono::Module& module, Footprints& footprints) {
  ChainFinder finder(module, footprints);
  for (FunctionId id : module.functions.ids())
    if (module.functions[id].body && !module.program.isLibrary(module.functions[id]))
      finder.run(id);
}

} // namespace glen::opt
