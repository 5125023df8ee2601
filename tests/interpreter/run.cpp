#include "tests/interpreter/run.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/calls.h"
#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {
namespace {

void computeGlobals(Machine& machine) {
  for (mono::Module::Global global : machine.module.globals) {
    const mono::Instance& initializer = machine.module.functions[global.initializer];
    machine.site = initializer.location;
    Value value = call(machine, global.initializer, {});
    const Shape& shape = machine.shapes.of(initializer.signature.result.id);
    for (AllocationId id : reachable(machine, {&shape, value}, Edges::Holdings))
      machine.memory[id].kind = Allocation::Kind::Constant;
    machine.globals[global.id] =
        allocateFilled(machine, Allocation::Kind::Constant, shape, 1, value).allocation;
  }
}

std::string describeCell(const Machine& machine, const Allocation& cell) {
  std::string element = machine.types.name(cell.element->type);
  if (cell.kind == Allocation::Kind::Object) return format("`{0}`", element);
  if (cell.kind == Allocation::Kind::Array) return format("`[]{0}`", element);
  return format("shared cell of `{0}`", element);
}

/// Reports the oldest cell that is left, at the position where it was made.
void checkLeaks(Machine& machine) {
  auto leaked = llvm::filter_to_vector(machine.memory.ids(), [&](AllocationId id) {
    return machine.memory[id].isLive && machine.memory[id].isOnHeap();
  });
  auto handles = llvm::make_second_range(machine.shared.handles);
  if (leaked.empty() && !llvm::all_of(handles, std::mem_fn(&Handle::isTaken)))
    throw Halt{LeakStatus, "leak: a handle was never taken"};
  if (leaked.empty()) return;
  const Allocation& oldest = machine.memory[leaked.front()];
  machine.site = oldest.location;
  throw Halt{LeakStatus, format("leak: this {0} was never freed; the cells left number {1}",
                                describeCell(machine, oldest), leaked.size())};
}

void report(const Halt& halt, Location site, const Sources& sources) {
  llvm::outs().flush();
  if (halt.message.empty()) return;
  if (halt.hasPosition && site) llvm::errs() << sources.describe(site) << ": ";
  llvm::errs() << halt.message << '\n';
  if (halt.noteLocation)
    llvm::errs() << sources.describe(halt.noteLocation) << ": note: " << halt.note << '\n';
}

} // namespace

Ending runProgram(Machine& machine, const Sources& sources) {
  try {
    computeGlobals(machine);
    machine.site = machine.module.functions[machine.module.entry].location;
    int64_t status = call(machine, machine.module.entry, {}).front().integer();
    if (!machine.scheduler.hasOtherTasks()) checkLeaks(machine);
    return {static_cast<int>(status), /*isNormal=*/true};
  } catch (const Halt& halt) {
    report(halt, machine.site, sources);
    return {halt.status};
  }
}

} // namespace glen::interpreter
