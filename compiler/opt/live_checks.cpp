// A signature promises liveness only for what it declares as a reference or a view. The whole
// program is known, so the rest is inferred: every contract is assumed, until some call or return
// is found not to keep it.
#include "opt/liveness.h"

#include "opt/passes.h"
#include <deque>

namespace glen::opt {
namespace {

using ir::FunctionId;
using ir::Instruction;
using ir::Op;

class ContractFinder {
public:
  ContractFinder(mono::Module& module, Effects& effects)
      : module_(module), effects_(effects), isPending_(module.functions.size(), false) {}

  Contracts run() && {
    assumeEverything();
    for (FunctionId id : module_.functions.ids()) reconsider(id);
    for (; !pending_.empty(); pending_.pop_front()) {
      isPending_[pending_.front()] = false;
      analyze(pending_.front());
    }
    return std::move(contracts_);
  }

private:
  void assumeEverything() {
    for (const mono::Instance& function : module_.functions)
      contracts_.add({llvm::SmallBitVector(function.signature.parameters.size(), true),
                      function.body || checksResult(function), function.body.has_value()});
    // These are called from where there is no instruction to analyze.
    for (FunctionId id : module_.functions.ids()) {
      if (module_.functions[id].isExported) doubtParameters(id);
      for (auto [type, target] : module_.functions[id].targets) doubtParameters(target);
    }
    for (auto [type, drop] : module_.constructed)
      if (drop) doubtParameters(drop);
  }

  void analyze(FunctionId id) {
    Liveness liveness(module_, id, effects_, contracts_);
    liveness.walk([&](const Instruction& instruction) {
      if (liveness.mayStoreStaleView(instruction) &&
          std::exchange(contracts_[id].storesLiveViews, false))
        reconsiderCallers(id);
      for (auto [index, operand] : llvm::enumerate(instruction.operands)) {
        if (liveness.isLive(operand)) continue;
        if (instruction.op == Op::Call) doubtParameter(instruction.detail.callee().function, index);
        if (instruction.op == Op::Return) doubtResult(id);
      }
    });
  }

  void doubtParameters(FunctionId id) {
    for (size_t index : llvm::seq(contracts_[id].areParametersLive.size()))
      doubtParameter(id, index);
  }

  void doubtParameter(FunctionId id, size_t index) {
    const mono::Instance& function = module_.functions[id];
    if (!function.body || isCheckedByCaller(function.signature.parameters[index])) return;
    if (!contracts_[id].areParametersLive[index]) return;
    contracts_[id].areParametersLive.reset(index);
    reconsider(id);
  }

  void doubtResult(FunctionId id) {
    if (checksResult(module_.functions[id])) return;
    if (std::exchange(contracts_[id].isResultLive, false)) reconsiderCallers(id);
  }

  void reconsiderCallers(FunctionId id) {
    const mono::CallGraph& graph = effects_.graph();
    for (mono::CallNode caller : graph.predecessorsOf(mono::CallGraph::nodeOf(id)))
      if (FunctionId function = graph.activityOf(caller).function) reconsider(function);
  }

  // A `&T` is declared live whatever `T` is, but a check does not look inside an inline value.

  bool isCheckable(ir::TypeId type) const {
    return module_.types.canBeStale(type) && !module_.types.isRefToView(type);
  }

  bool isCheckedByCaller(const ir::Parameter& parameter) const {
    return parameter.isLive && isCheckable(parameter.type.id);
  }

  bool checksResult(const mono::Instance& function) const {
    const ir::Signature& signature = function.signature;
    return signature.isResultLive && isCheckable(signature.result.id);
  }

  void reconsider(FunctionId id) {
    if (!module_.functions[id].body || isPending_[id]) return;
    isPending_[id] = true;
    pending_.push_back(id);
  }

  mono::Module& module_;
  Effects& effects_;
  Contracts contracts_;
  IdVector<FunctionId, bool> isPending_;
  std::deque<FunctionId> pending_;
};

void removeChecks(Liveness& liveness, ir::Body& body) {
  DenseSet<const Instruction*> redundant;
  liveness.walk([&](const Instruction& instruction) {
    if (instruction.op == Op::CheckLive && liveness.passesCheck(instruction.operand()))
      redundant.insert(&instruction);
  });
  for (ir::Block& block : body.blocks)
    llvm::erase_if(block.instructions,
                   [&](const Instruction& each) { return redundant.contains(&each); });
}

} // namespace

void removeLiveChecks(mono::Module& module, Effects& effects) {
  Contracts contracts = ContractFinder(module, effects).run();
  for (FunctionId id : module.functions.ids()) {
    std::optional<ir::Body>& body = module.functions[id].body;
    if (!body) continue;
    Liveness liveness(module, id, effects, contracts);
    removeChecks(liveness, *body);
  }
}

} // namespace glen::opt
