// The call graph, with drops as nodes of their own, and the order of constants that follows from
// it.
#include "mono/module.h"

namespace glen::mono {
namespace {

class GlobalSorter {
public:
  GlobalSorter(Module& module, Diagnostics& diagnostics)
      : module_(module), diagnostics_(diagnostics) {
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
    DenseSet<std::pair<ir::FunctionId, ir::TypeId>> seen;
    SmallVector<Activity> pending{{initializer, {}}};
    while (!pending.empty()) {
      Activity activity = pending.pop_back_val();
      if (!seen.insert({activity.function, activity.dropped}).second) continue;
      forEachStarted(module_, activity, [&](Activity next) { pending.push_back(next); });
      if (!activity.function || !module_.functions[activity.function].body) continue;
      for (const ir::Block& block : module_.functions[activity.function].body->blocks)
        for (const ir::Instruction& instruction : block.instructions)
          if (instruction.op == ir::Op::Global)
            read.emplace_back(instruction.index, instruction.location);
    }
    return read;
  }

  Module& module_;
  Diagnostics& diagnostics_;
  DenseMap<ir::GlobalId, ir::FunctionId> initializers_;
  DenseSet<ir::GlobalId> started_;
  DenseSet<ir::GlobalId> placed_;
};

} // namespace

std::optional<Activity> activityOf(const ir::Instruction& instruction, const ir::Body& body) {
  if (instruction.op == ir::Op::Call) return Activity{instruction.callee->function, {}};
  if (instruction.op == ir::Op::Drop)
    return Activity{{}, body.locals[instruction.operands.front()].type};
  return std::nullopt;
}

void forEachStarted(Module& module, Activity activity, llvm::function_ref<void(Activity)> visit) {
  if (activity.function) {
    const Instance& function = module.functions[activity.function];
    for (ir::FunctionId target : llvm::make_second_range(function.targets)) visit({target, {}});
    if (!function.body) return;
    for (const ir::Block& block : function.body->blocks)
      for (const ir::Instruction& instruction : block.instructions)
        if (std::optional<Activity> next = activityOf(instruction, *function.body)) visit(*next);
    return;
  }
  ir::TypeId type = activity.dropped;
  if (ir::FunctionId declared = module.constructed.lookup(type)) return visit({declared, {}});
  if (module.types.is(type, ir::NominalKind::Object) && !module.constructed.contains(type)) return;
  for (ir::TypeId instance : module.implementers.lookup(type)) visit({{}, instance});
  for (ir::TypeId part : module.types.parts(type))
    if (module.types.needsDrop(part)) visit({{}, part});
}

void orderGlobals(Module& module, Diagnostics& diagnostics) {
  GlobalSorter(module, diagnostics).run();
}

} // namespace glen::mono
