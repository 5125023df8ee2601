// While a parallel loop writes an array, the array is marked as lent, and its iterations have views
// of their own elements that carry no guard. They can come by any other view in only two ways: from
// a capture, which the library checks before the loop, or from the array itself, which is checked
// here. No other code pays.
#include "ir/bytes.h"
#include "mono/call_graph.h"

namespace glen::mono {
namespace {

using ir::Op;
using ir::TypeId;

/// The held array types whose memory a span of `element` may show.
SmallVector<TypeId> arraysShowing(Module& module, TypeId element) {
  ir::Types& types = module.types;
  auto holds = [&](TypeId whole, auto isWanted) {
    return bool(ir::findInPlace(types, whole, isWanted));
  };
  bool isCast = llvm::any_of(module.castTypes, [&](TypeId cast) {
    return holds(cast, [&](TypeId part) { return part == element; });
  });
  return llvm::filter_to_vector(module.isHeld.ids(), [&](TypeId type) {
    return module.isHeld[type] && types.is(type, ir::TypeKind::Array) &&
           holds(types[type].element(), [&](TypeId part) {
             return part == element || (isCast && module.castTypes.contains(part));
           });
  });
}

/// Every use of an array's elements starts by taking its length or a view.
bool looksAtArray(const Module& module, const ir::Instruction& instruction) {
  if (instruction.op != Op::Call) return instruction.op == Op::Length || instruction.op == Op::View;
  return llvm::is_contained({ir::Builtin::Length, ir::Builtin::Capacity},
                            module.functions[instruction.detail.callee().function].builtin);
}

void addChecks(const Module& module, ir::Body& body, const DenseSet<TypeId>& arrays) {
  for (ir::Block& block : body.blocks) {
    std::vector<ir::Instruction> checked;
    for (const ir::Instruction& instruction : block.instructions) {
      if (looksAtArray(module, instruction) &&
          arrays.contains(module.types.unborrowed(body.locals[instruction.operand()].type)))
        checked.push_back({.op = Op::CheckUnlent,
                           .location = instruction.location,
                           .pureBlock = instruction.pureBlock,
                           .operands = instruction.operands});
      checked.push_back(instruction);
    }
    block.instructions = std::move(checked);
  }
}

} // namespace

void guardLentArrays(Module& module) {
  auto lenders = llvm::filter_to_vector(module.functions.ids(), [&](ir::FunctionId id) {
    return module.functions[id].builtin == ir::Builtin::LendArray;
  });
  if (lenders.empty()) return;
  CallGraph graph(module);
  IdVector<CallNode, DenseSet<TypeId>> lentDuring(graph.size());
  for (ir::FunctionId id : lenders) {
    SmallVector<TypeId> arrays = arraysShowing(module, module.functions[id].typeArguments.front());
    module.lentArrays.insert_range(arrays);
    // The function that takes the loan runs the loop.
    llvm::SetVector<CallNode> reached;
    reached.insert_range(graph.predecessorsOf(CallGraph::nodeOf(id)));
    for (size_t next = 0; next < reached.size(); ++next) {
      lentDuring[reached[next]].insert_range(arrays);
      reached.insert_range(graph.successorsOf(reached[next]));
    }
  }
  for (ir::FunctionId id : module.functions.ids())
    if (const DenseSet<TypeId>& arrays = lentDuring[CallGraph::nodeOf(id)];
        !arrays.empty() && module.functions[id].body)
      addChecks(module, *module.functions[id].body, arrays);
}

} // namespace glen::mono
