#include "mono/call_graph.h"

namespace glen::mono {

namespace {

/// To take a struct out of a shared interface value drops that value too.
ir::TypeId droppedBy(const ir::Instruction& instruction, const ir::Body& body,
                     const ir::Types& types) {
  if (instruction.op != ir::Op::Drop && instruction.op != ir::Op::Downcast) return {};
  ir::TypeId type = body.locals[instruction.operand()].type;
  bool drops = instruction.op == ir::Op::Drop || types.is(type, ir::NominalKind::SharedInterface);
  return drops ? type : ir::TypeId();
}

} // namespace

CallGraph::CallGraph(Module& module) : module_(module) {
  for (ir::FunctionId id : module.functions.ids()) add({id, {}});
  for (Module::Global global : module.globals) requireDrop(module.program.globals[global.id].type);
  // Nodes for drops are added as they are found.
  for (size_t index = 0; index < size(); ++index) {
    CallNode node(index);
    auto [function, dropped] = activities_[node];
    function ? addCallsOf(node, module.functions[function]) : addDropsOf(node, dropped);
  }
}

CallNode CallGraph::add(Activity activity) {
  activities_.add(activity);
  return addNode();
}

CallNode CallGraph::requireDrop(ir::TypeId type) {
  auto [known, isNew] = drops_.try_emplace(type);
  if (isNew) known->second = add({{}, type});
  return known->second;
}

CallNode CallGraph::startedBy(const ir::Instruction& instruction, const ir::Body& body) const {
  if (instruction.op == ir::Op::Call) return nodeOf(instruction.detail.callee().function);
  ir::TypeId dropped = droppedBy(instruction, body, module_.types);
  return dropped ? dropOf(dropped) : CallNode();
}

void CallGraph::addCallsOf(CallNode node, const Instance& function) {
  for (auto [type, target] : function.targets) addEdge(node, nodeOf(target));
  if (!function.body) return;
  for (const ir::Block& block : function.body->blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (ir::TypeId dropped = droppedBy(instruction, *function.body, module_.types))
        addEdge(node, requireDrop(dropped));
      else if (instruction.op == ir::Op::Call)
        addEdge(node, nodeOf(instruction.detail.callee().function));
    }
  }
}

void CallGraph::addDropsOf(CallNode node, ir::TypeId type) {
  ir::Types& types = module_.types;
  if (ir::FunctionId declared = module_.constructed.lookup(type))
    return addEdge(node, nodeOf(declared));
  if (types.is(type, ir::NominalKind::Object) && !module_.constructed.contains(type)) return;
  for (ir::TypeId instance : module_.implementers.lookup(type))
    addEdge(node, requireDrop(instance));
  for (ir::TypeId part : types.parts(type))
    if (types.needsDrop(part)) addEdge(node, requireDrop(part));
}

} // namespace glen::mono
