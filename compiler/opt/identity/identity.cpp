#include "opt/identity/identity.h"

#include "opt/identity/displacements.h"

#include <set>

namespace glen::opt {
namespace {

using ir::TypeId;
using mono::CallNode;

class IdentityFinder {
public:
  IdentityFinder(mono::Module& module, const mono::CallGraph& graph, const TypeReach& reach)
      : facts_{module, graph, reach, IdVector<CallNode, Summary>(graph.size())},
        ranks_(graph.size()) {
    graph.forEachComponent([&](ArrayRef<CallNode> members, bool /*isCycle*/) {
      for (CallNode node : members) {
        ranks_[node] = byRank_.size();
        byRank_.push_back(node);
        prepare(node);
      }
    });
  }

  Identities run() && {
    while (!pending_.empty()) examine(byRank_[pending_.extract(pending_.begin()).value()]);
    return std::move(identities_);
  }

private:
  void prepare(CallNode node) {
    pending_.insert(ranks_[node]);
    ir::FunctionId id = facts_.graph.activityOf(node).function;
    facts_.summaries[node].parameters.resize(
        id ? facts_.module.functions[id].signature.parameters.size() : 1);
    if (!id || !facts_.module.functions[id].body) return;
    ObjectTypes pointees;
    for (const ir::Local& local : facts_.module.functions[id].body->locals) {
      pointees |= facts_.reach.of(local.type).pointees;
      pointees |= facts_.reach.of(local.type).storedPointees;
    }
    for (unsigned index : pointees) pointingFunctions_[TypeId(index)].push_back(node);
  }

  void examine(CallNode node) {
    ir::FunctionId id = facts_.graph.activityOf(node).function;
    if (!id || !facts_.module.functions[id].body)
      return update(node, summarizeWithoutBody(facts_, node));
    const mono::Instance& function = facts_.module.functions[id];
    BodyFindings findings = examineBody(facts_, function);
    update(node, std::move(findings.summary));
    for (auto [type, location] : findings.outlasted)
      giveIdentity(type, function.usesCallerSite ? function.usersCall : location);
    for (unsigned index : findings.strayed)
      if (facts_.module.types.isObject(TypeId(index))) letRoam(TypeId(index));
  }

  void update(CallNode node, Summary summary) {
    if (summary == facts_.summaries[node]) return;
    facts_.summaries[node] = std::move(summary);
    for (CallNode caller : facts_.graph.predecessorsOf(node)) pending_.insert(ranks_[caller]);
  }

  /// A reference converts between a struct and its interfaces with no check.
  void giveIdentity(TypeId first, Location location) {
    for (SmallVector<TypeId> waiting{first}; !waiting.empty();) {
      TypeId type = waiting.pop_back_val();
      if (!identities_.try_emplace(type, location).second) continue;
      // A view that outlasts a pop stays where it was.
      if (facts_.module.types.isObject(type)) letRoam(type);
      llvm::append_range(waiting, facts_.reach.relativesOf(type));
    }
  }

  void letRoam(TypeId type) {
    if (!facts_.roaming.test_and_set(type.index)) return;
    for (CallNode node : pointingFunctions_.lookup(type)) pending_.insert(ranks_[node]);
  }

  IdentityFacts facts_;
  /// Callees rank before their callers, and the least rank is examined first.
  IdVector<CallNode, size_t> ranks_;
  std::vector<CallNode> byRank_;
  std::set<size_t> pending_;
  /// The functions whose findings may change when a type starts to roam.
  DenseMap<TypeId, std::vector<CallNode>> pointingFunctions_;
  Identities identities_;
};

} // namespace

Identities findIdentities(mono::Module& module, const mono::CallGraph& graph,
                          const TypeReach& reach) {
  return IdentityFinder(module, graph, reach).run();
}

} // namespace glen::opt
