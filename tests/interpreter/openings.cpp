#include "tests/interpreter/openings.h"

#include "tests/interpreter/isolates.h"

namespace glen::interpreter {

using ir::LocalId;

void Openings::open(LocalId opening, const Address& address) {
  openings_[opening] = {address};
  checkIsolated(frame_.machine, isolateOf(opening), {}, frame_.body.locals[opening].location);
}

TypedValue Openings::isolateOf(LocalId opening) {
  const Address& address = openings_.at(opening).address;
  return {address.shape, readable(frame_, address)};
}

/// An operand that has been taken over is unset, and so reaches nothing.
SmallVector<TypedValue> Openings::valuesExcept(ArrayRef<LocalId> operands, LocalId excluded) {
  SmallVector<TypedValue> values;
  for (LocalId operand : operands)
    if (operand != excluded)
      values.push_back({&frame_.shapeOf(operand), frame_.scalarsOf(operand)});
  return values;
}

void Openings::beginUse(LocalId user, ArrayRef<LocalId> operands) {
  Machine& machine = frame_.machine;
  for (auto [opening, operand] : frame_.rules.openedFor.at(user)) {
    TypedValue isolate = isolateOf(opening);
    openings_[opening].isBorrowed = borrowsWhole(machine, isolate, valuesExcept(operands, operand));
    if (frame_.rules.openings.at(opening) != ir::Permission::Immutable) continue;
    for (AllocationId id : reachable(machine, isolate, Edges::Owners))
      machine.freezer.holdImmutable(id, machine.site);
  }
}

void Openings::endUse(LocalId user, ArrayRef<LocalId> operands, ArrayRef<Scalar> result) {
  for (auto [opening, operand] : frame_.rules.openedFor.at(user)) {
    SmallVector<TypedValue> outsiders;
    if (!openings_.at(opening).isBorrowed) {
      outsiders = valuesExcept(operands, operand);
      outsiders.push_back({&frame_.shapeOf(user), result});
    }
    checkIsolated(frame_.machine, isolateOf(opening), outsiders,
                  frame_.body.locals[opening].location);
  }
}

} // namespace glen::interpreter
