#include "tests/interpreter/sending.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/drops.h"
#include "tests/interpreter/isolates.h"

namespace glen::interpreter {
namespace {

using Kind = Shape::Kind;

/// A cell that references must not follow moves to a new allocation. Those in an isolate stay, as
/// only the isolate itself points to them.
class Severer {
public:
  explicit Severer(Machine& machine) : machine_(machine) {}

  void visit(const Shape& shape, Scalars value, bool isInIsolate) {
    if (!shape.needsDrop) return;
    machine_.budget.checkStack();
    machine_.budget.spendSteps(1);
    if (shape.kind == Kind::Owner) return visitOwner(value.front(), isInIsolate);
    if (shape.kind == Kind::Shared) return visitShared(shape, value.front());
    if (shape.kind == Kind::Repeated)
      return visitElements(*shape.element, shape.count, value, isInIsolate);
    if (shape.isIsolate && readable(machine_, value.front().pointer(), 1).front().bits() != 0)
      trap("overlap", "this sends an isolate that is open");
    for (const Shape::Field& field : shape.fieldsOf(value))
      visit(*field.shape, field.in(value), isInIsolate || shape.isIsolate);
  }

private:
  void visitElements(const Shape& element, size_t count, Scalars elements, bool isInIsolate) {
    if (!element.needsDrop) return;
    for (size_t index : llvm::seq(count)) visit(element, element.at(elements, index), isInIsolate);
  }

  void visitOwner(Scalar& owner, bool isInIsolate) {
    Pointer pointer = owner.pointer();
    if (liveAllocation(machine_, pointer).kind == Allocation::Kind::Constant) return;
    if (!isInIsolate) {
      Pointer renewed = copyOf(pointer);
      freeAllocation(machine_, std::exchange(pointer, renewed));
      owner = Scalar(pointer);
    }
    const Allocation& cell = writableAllocation(machine_, pointer);
    visitElements(*cell.element, cell.length, cell.scalars, isInIsolate);
  }

  /// What is shared within the value stays so.
  void visitShared(const Shape& shape, Scalar& shared) {
    Pointer pointer = shared.pointer();
    if (liveAllocation(machine_, pointer).kind == Allocation::Kind::Constant) return;
    AllocationId copy = copies_.lookup(pointer.allocation);
    if (copy) {
      ++machine_.memory[copy].copies;
    } else {
      copy = copies_[pointer.allocation] = copyOf(pointer).allocation;
      const Allocation& cell = machine_.memory[copy];
      for (size_t index : llvm::seq(cell.element->holdsShared ? cell.length : 0))
        retain(machine_, *cell.element, cell.element->at(cell.scalars, index));
      visitElements(*cell.element, cell.length, cell.scalars, /*isInIsolate=*/false);
    }
    drop(machine_, shape, shared);
    pointer.allocation = copy;
    shared = Scalar(pointer);
  }

  Pointer copyOf(Pointer cell) {
    const Allocation& original = machine_.memory[cell.allocation];
    Pointer copy = allocateFilled(machine_, original.kind, *original.element, original.capacity,
                                  original.scalars);
    machine_.memory[copy.allocation].length = original.length;
    return copy;
  }

  Machine& machine_;
  DenseMap<AllocationId, AllocationId> copies_;
};

/// Stops the run if `value` points to anything else.
AllocationSet holdingsToSend(Machine& machine, TypedValue value) {
  AllocationSet holdings = reachable(machine, value, Edges::Holdings);
  if (pointsOut(machine, value, holdings))
    stop(Rule::Race, "this lets another task have a pointer to data that stays with this one");
  return holdings;
}

} // namespace

void sever(Machine& machine, Pointer place, const Shape& shape) {
  Scalars value = writable(machine, place, shape.size);
  Severer(machine).visit(shape, value, /*isInIsolate=*/false);
  holdingsToSend(machine, {&shape, value});
}

void giveUp(Machine& machine, TypedValue value) {
  for (AllocationId id : holdingsToSend(machine, value)) liveAllocation(machine, {id}).holder = {};
}

void adopt(Machine& machine, TypedValue value) {
  for (AllocationId id : reachable(machine, value, Edges::Holdings)) {
    machine.memory[id].holder = machine.scheduler.current();
    machine.freezer.thaw(id);
    machine.races.forget(id);
  }
}

} // namespace glen::interpreter
