// The order in which constants are computed.
#include "mono/call_graph.h"

namespace glen::mono {
namespace {

class GlobalSorter {
public:
  GlobalSorter(Module& module, Diagnostics& diagnostics)
      : module_(module), diagnostics_(diagnostics), graph_(module) {
    for (Module::Global global : module.globals) initializers_[global.id] = global.initializer;
  }

  void run() {
    for (Module::Global global : std::exchange(module_.globals, {})) place(global.id);
  }

private:
  void place(ir::GlobalId id) {
    if (!started_.insert(id).second) return;
    for (auto [needed, location] : globalsReadBy(initializers_[id])) {
      if (started_.contains(needed) && !placed_.contains(needed)) {
        const ir::Global& global = module_.program.globals[needed];
        diagnostics_
            .error(ErrorKind::TypeConstantCycle, global.location,
                   format("`{0}` is needed to compute itself", global.name))
            .note(location, "computing it can reach this use");
      }
      place(needed);
    }
    placed_.insert(id);
    module_.globals.push_back({id, initializers_[id]});
  }

  std::vector<std::pair<ir::GlobalId, Location>> globalsReadBy(ir::FunctionId initializer) {
    std::vector<std::pair<ir::GlobalId, Location>> read;
    llvm::SetVector<CallNode> reached;
    reached.insert(CallGraph::nodeOf(initializer));
    for (size_t next = 0; next < reached.size(); ++next) {
      reached.insert_range(graph_.successorsOf(reached[next]));
      ir::FunctionId function = graph_.activityOf(reached[next]).function;
      if (!function || !module_.functions[function].body) continue;
      for (const ir::Block& block : module_.functions[function].body->blocks)
        for (const ir::Instruction& instruction : block.instructions)
          if (instruction.op == ir::Op::Global)
            read.emplace_back(instruction.detail.global(), instruction.location);
    }
    return read;
  }

  Module& module_;
  Diagnostics& diagnostics_;
  CallGraph graph_;
  DenseMap<ir::GlobalId, ir::FunctionId> initializers_;
  DenseSet<ir::GlobalId> started_;
  DenseSet<ir::GlobalId> placed_;
};

} // namespace

void orderGlobals(Module& module, Diagnostics& diagnostics) {
  if (!module.globals.empty()) GlobalSorter(module, diagnostics).run();
}

} // namespace glen::mono
