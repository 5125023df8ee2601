#include "tests/interpreter/drops.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/calls.h"

namespace glen::interpreter {
namespace {

using Kind = Shape::Kind;

void dropElements(Machine& machine, const Shape& element, size_t count, ArrayRef<Scalar> elements) {
  if (!element.needsDrop) return;
  for (size_t index : llvm::reverse(llvm::seq(count)))
    drop(machine, element, element.at(elements, index));
}

void dropFields(Machine& machine, const Shape& shape, ArrayRef<Scalar> value) {
  for (const Shape::Field& field : shape.fieldsOf(value))
    drop(machine, *field.shape, field.in(value));
}

/// Frees a cell, and then drops what it held.
void dropCell(Machine& machine, Pointer pointer) {
  const Allocation& cell = machine.memory[pointer.allocation];
  const Shape& element = *cell.element;
  Value contents;
  if (cell.isLive && element.needsDrop)
    contents.assign(cell.scalars.begin(), cell.scalars.begin() + (cell.length * element.size));
  freeAllocation(machine, pointer);
  if (cell.kind == Allocation::Kind::Object)
    dropFields(machine, element, contents);
  else
    dropElements(machine, element, cell.length, contents);
}

/// Says whether `type` declares a drop.
bool callDeclaredDrop(Machine& machine, ir::TypeId type, ArrayRef<Scalar> value) {
  ir::FunctionId declared = machine.module.constructed.lookup(type);
  if (declared) call(machine, declared, Value(value));
  return static_cast<bool>(declared);
}

void dropOwner(Machine& machine, ArrayRef<Scalar> value) {
  Pointer owner = value.front().pointer();
  const Allocation& cell = machine.memory[owner.allocation];
  bool isLiveStruct = cell.isLive && cell.kind == Allocation::Kind::Object;
  if (!isLiveStruct || !callDeclaredDrop(machine, cell.element->type, value))
    dropCell(machine, owner);
}

void dropShared(Machine& machine, Pointer shared) {
  const Allocation& cell = machine.memory[shared.allocation];
  if (cell.kind == Allocation::Kind::Constant) return;
  if (!cell.isLive || --liveAllocation(machine, shared).copies == 0) dropCell(machine, shared);
}

} // namespace

void retain(Machine& machine, const Shape& shape, ArrayRef<Scalar> value) {
  if (!shape.holdsShared) return;
  if (shape.kind == Kind::Shared) {
    ++liveAllocation(machine, value.front().pointer()).copies;
  } else if (shape.kind == Kind::Repeated) {
    for (size_t index : llvm::seq(shape.count))
      retain(machine, *shape.element, shape.element->at(value, index));
  } else {
    for (const Shape::Field& field : shape.fieldsOf(value))
      retain(machine, *field.shape, field.in(value));
  }
}

void drop(Machine& machine, const Shape& shape, ArrayRef<Scalar> value) {
  if (!shape.needsDrop) return;
  machine.budget.checkStack();
  machine.budget.spendSteps(1);
  switch (shape.kind) {
    case Kind::Owner: return dropOwner(machine, value);
    case Kind::Shared: return dropShared(machine, value.front().pointer());
    case Kind::Repeated: return dropElements(machine, *shape.element, shape.count, value);
    case Kind::Record:
    case Kind::Enum:
      if (!callDeclaredDrop(machine, shape.type, value)) dropFields(machine, shape, value);
      return;
    case Kind::Number:
    case Kind::Reference:
    case Kind::View:
    case Kind::RawPointer: return;
  }
}

} // namespace glen::interpreter
