#include "tests/interpreter/calls.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/builtins.h"
#include "tests/interpreter/externs.h"
#include "tests/interpreter/instructions.h"
#include "tests/interpreter/isolates.h"

namespace glen::interpreter {
namespace {

ir::FunctionId overrideFor(Machine& machine, const mono::Instance& method,
                           ArrayRef<Value> arguments) {
  Pointer self = arguments[method.virtualParameter].front().pointer();
  ir::TypeId type = liveAllocation(machine, self).element->type;
  for (auto [implementer, override] : method.targets)
    if (implementer == type) return override;
  stop(Rule::Type, format("`{0}` has no override of `{1}`", machine.types.name(type), method.name));
}

/// The only owners that a pure function takes are isolates, which it may change and free.
void thawIsolates(Machine& machine, const mono::Instance& callee, ArrayRef<Value> arguments) {
  SmallVector<TypedValue> values;
  for (auto [parameter, argument] : llvm::zip(callee.signature.parameters, arguments))
    values.push_back({&machine.shapes.of(parameter.type.id), argument});
  for (auto [index, value] : llvm::enumerate(values)) {
    if (value.shape->isCopyable) continue;
    AllocationSet members = reachable(machine, value, Edges::Owners);
    if (members.empty()) continue;
    Location location = callee.signature.parameters[index].location;
    if (pointsOut(machine, value, members))
      stop(Rule::Isolate, "a pure function takes an isolate that points out", location,
           "this is the isolate");
    SmallVector<TypedValue> others = values;
    others.erase(others.begin() + index);
    checkNothingPointsIn(machine, members, others, location);
    for (AllocationId id : members) machine.freezer.thaw(id);
  }
}

void freezeImmutableArguments(Machine& machine, const FunctionRules& rules,
                              ArrayRef<Value> arguments) {
  AllocationSet region;
  for (uint32_t index : rules.immutableParameters) {
    Pointer pointer = arguments[index].front().pointer();
    if (pointer.isRaw) continue;
    const Allocation& target = machine.memory[pointer.allocation];
    if (target.isLive && target.kind != Allocation::Kind::Constant &&
        region.insert(pointer.allocation))
      addReachable(machine, contentsOf(target), Edges::WithinRegion, region);
  }
  for (AllocationId id : region) machine.freezer.holdImmutable(id, machine.site);
}

Value callBody(Machine& machine, ir::FunctionId id, ArrayRef<Value> arguments, Purity purity) {
  const mono::Instance& callee = machine.module.functions[id];
  const FunctionRules& rules = machine.rules.of(callee);
  Location site = machine.site;
  machine.budget.checkStack();
  bool isPure = purity == Purity::Pure || rules.isPure;
  Freezer::ScopeId scope =
      isPure ? machine.freezer.openPureScope(site) : machine.freezer.openScope();
  if (isPure)
    thawIsolates(machine, callee, arguments);
  else
    freezeImmutableArguments(machine, rules, arguments);

  ++machine.depth;
  Frame frame(machine, id, scope, arguments);
  Value result = runBody(frame);
  frame.leave();
  clearReadOnly(result, machine.depth--);
  machine.freezer.closeScope();
  machine.site = site;
  return result;
}

} // namespace

Value call(Machine& machine, ir::FunctionId id, ArrayRef<Value> arguments, Purity purity) {
  const mono::Instance& callee = machine.module.functions[id];
  if (callee.body) return callBody(machine, id, arguments, purity);
  if (callee.kind == ir::FunctionKind::Builtin) return callBuiltin(machine, callee, arguments);
  if (callee.kind == ir::FunctionKind::Virtual)
    return call(machine, overrideFor(machine, callee, arguments), arguments, purity);
  if (callee.kind != ir::FunctionKind::Extern)
    unsupported("a function whose errors left it with no body");
  if (callee.callsPointer)
    return callPointer(machine, arguments.front().front().pointer(), arguments.drop_front());
  return callExtern(machine, callee, arguments);
}

Pointer addressOfFunction(Machine& machine, ir::FunctionId id) {
  AllocationId& address = machine.functionAddresses[id];
  if (!address)
    address = allocate(machine, Allocation::Kind::Constant, machine.shapes.of(ir::ByteType), 0)
                  .allocation;
  return {.allocation = address, .isRaw = true};
}

Value callPointer(Machine& machine, Pointer function, ArrayRef<Value> arguments) {
  for (auto [id, address] : machine.functionAddresses)
    if (address == function.allocation) return call(machine, id, arguments);
  unsupported("to call a pointer that is to no Glen function");
}

} // namespace glen::interpreter
