#include "opt/reached_functions.h"

namespace glen::opt {

ReachedFunctions findReachedFunctions(const mono::Module& module, const mono::CallGraph& graph) {
  enum class Runs : uint8_t { Never, Sometimes, Often };
  IdVector<mono::CallNode, Runs> runs(graph.size(), Runs::Never);
  SmallVector<mono::CallNode> waiting;
  auto raise = [&](mono::CallNode node, Runs least) {
    if (!node || runs[node] >= least) return;
    runs[node] = least;
    waiting.push_back(node);
  };
  for (ir::FunctionId id : module.functions.ids())
    if (id == module.entry || module.functions[id].isExported)
      raise(mono::CallGraph::nodeOf(id), Runs::Sometimes);
  for (mono::Module::Global global : module.globals) {
    raise(mono::CallGraph::nodeOf(global.initializer), Runs::Sometimes);
    raise(graph.dropOf(module.program.globals[global.id].type), Runs::Sometimes);
  }
  while (!waiting.empty()) {
    mono::CallNode node = waiting.pop_back_val();
    for (mono::CallNode callee : graph.successorsOf(node)) raise(callee, runs[node]);
    ir::FunctionId function = graph.activityOf(node).function;
    if (!function || !module.functions[function].body) continue;
    const ir::Body& body = *module.functions[function].body;
    for (const ir::Block& block : body.blocks)
      for (const ir::Instruction& instruction : block.instructions)
        if (block.isInLoop) raise(graph.startedBy(instruction, body), Runs::Often);
  }
  ReachedFunctions reached;
  for (ir::FunctionId id : module.functions.ids())
    if (Runs count = runs[mono::CallGraph::nodeOf(id)]; count != Runs::Never)
      reached[id] = count == Runs::Often;
  return reached;
}

} // namespace glen::opt
