#include "opt/identity/summary.h"

namespace glen::opt {
namespace {

using ir::Builtin;

Summary emptySummaryOf(const mono::Instance& function) {
  Summary summary;
  summary.parameters.resize(function.signature.parameters.size());
  return summary;
}

/// A pointer that a builtin gives is derived from its arguments, unless it moves one out of memory.
Summary summarizeBuiltin(const IdentityFacts& facts, const mono::Instance& builtin) {
  Summary summary = emptySummaryOf(builtin);
  auto displaceElements = [&](size_t position) {
    summary.parameters[position].displaced = facts.reach.of(builtin.typeArguments.front()).owned;
  };
  if (llvm::is_contained(
          {Builtin::Pop, Builtin::ShrinkLength, Builtin::MoveElements, Builtin::TryRegrow},
          builtin.builtin)) {
    displaceElements(0);
    summary.parameters[0].displaced.set(facts.reach.lengthOf(builtin.typeArguments.front()).index);
    summary.returnsStored = true;
  } else if (builtin.builtin == Builtin::TakeAt || builtin.builtin == Builtin::Sever) {
    displaceElements(0);
    summary.returnsStored = true;
  } else if (builtin.builtin == Builtin::Swap || builtin.builtin == Builtin::MoveMemory) {
    displaceElements(0);
    displaceElements(1);
  } else if (mono::storesItsValue(builtin.builtin)) {
    summary.parameters.back().isStored = true;
    summary.parameters.back().storedPointees =
        facts.reach.of(builtin.signature.parameters.back().type.id).pointees;
  } else if (builtin.builtin == Builtin::ParallelFor) {
    // What it runs takes the loop's body first.
    const Summary& iterations = facts.summaryOf(builtin.targets.front().second);
    summary = iterations;
    summary.parameters = {{}, iterations.parameters.front()};
  } else {
    for (Summary::Parameter& parameter : summary.parameters) parameter.isReturned = true;
    summary.returnsStored = builtin.builtin == Builtin::Uninitialized;
  }
  return summary;
}

/// A declared drop may use the pointers that its value holds, wherever they lead.
Summary summarizeDrop(const IdentityFacts& facts, mono::CallNode node) {
  Summary summary;
  summary.parameters.resize(1);
  for (mono::CallNode callee : facts.graph.successorsOf(node))
    summary.merge(facts.summaries[callee]);
  return summary;
}

} // namespace

void Summary::merge(const Summary& other) {
  for (auto [own, others] : llvm::zip(parameters, other.parameters)) {
    own.displaced |= others.displaced;
    own.storedPointees |= others.storedPointees;
    own.isStored |= others.isStored;
    own.isReturned |= others.isReturned;
  }
  displacedThroughStored |= other.displacedThroughStored;
  displacedThroughRoaming |= other.displacedThroughRoaming;
  returnsStored |= other.returnsStored;
  returnsRoaming |= other.returnsRoaming;
}

Summary summarizeWithoutBody(const IdentityFacts& facts, mono::CallNode node) {
  ir::FunctionId id = facts.graph.activityOf(node).function;
  if (!id) return summarizeDrop(facts, node);
  const mono::Instance& function = facts.module.functions[id];
  if (function.kind == ir::FunctionKind::Builtin) return summarizeBuiltin(facts, function);
  Summary summary = emptySummaryOf(function);
  for (auto [type, override] : function.targets) summary.merge(facts.summaryOf(override));
  // C cannot reach an object, but gives raw memory, in which the library may keep some for a while.
  summary.returnsStored |= function.kind == ir::FunctionKind::Extern;
  return summary;
}

} // namespace glen::opt
