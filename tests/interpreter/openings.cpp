#include "tests/interpreter/openings.h"

#include "tests/interpreter/isolates.h"

namespace glen::interpreter {

using ir::LocalId;

void Openings::open(LocalId opening, const Address& address) {
  addresses_[opening] = address;
  checkIsolated(frame_.machine, isolateOf(opening), {}, frame_.body.locals[opening].location);
}

/// A lambda holds only a borrow of an isolate that it captures, which here stands for the owner.
TypedValue Openings::isolateOf(LocalId opening) {
  const Address& address = addresses_.at(opening);
  Machine& machine = frame_.machine;
  return {&machine.shapes.of(machine.types.unborrowed(address.shape->type)),
          readable(frame_, address)};
}

void Openings::freezeImmutable(LocalId user) {
  Machine& machine = frame_.machine;
  for (const FunctionRules::OpenedOperand& operand : frame_.rules.openedFor.at(user)) {
    if (frame_.rules.openings.at(operand.opening) != ir::Permission::Immutable) continue;
    for (AllocationId id : reachable(machine, isolateOf(operand.opening), Edges::Owners))
      machine.freezer.holdImmutable(id, machine.site);
  }
}

void Openings::checkAfterUse(LocalId user, ArrayRef<Scalar> result, ArrayRef<LocalId> operands) {
  auto opened = frame_.rules.openedFor.find(user);
  if (opened == frame_.rules.openedFor.end()) return;
  for (const FunctionRules::OpenedOperand& isolate : opened->second) {
    SmallVector<TypedValue> outsiders{{&frame_.shapeOf(user), result}};
    // The operands that were taken over are unset by now, and so reach nothing.
    for (LocalId operand : operands)
      if (operand != isolate.operand)
        outsiders.push_back({&frame_.shapeOf(operand), frame_.scalarsOf(operand)});
    checkIsolated(frame_.machine, isolateOf(isolate.opening), outsiders,
                  frame_.body.locals[isolate.opening].location);
  }
}

} // namespace glen::interpreter
