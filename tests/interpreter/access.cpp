#include "tests/interpreter/access.h"

#include "tests/interpreter/strings.h"

namespace glen::interpreter {
namespace {

void checkChange(Machine& machine, Pointer pointer, const Allocation& allocation, StringRef verb) {
  // The whole array was found writable when it was lent.
  if (!allocation.isLent) machine.freezer.checkChange(allocation, verb);
  if (pointer.readOnlyAtDepth != 0)
    stop(Rule::ReadOnly, format("this {0} data in a read-only region", verb));
}

/// What raw pointers do is up to the code that has them.
void checkAccess(Machine& machine, Pointer pointer, const Allocation& allocation) {
  if (pointer.isRaw || allocation.kind == Allocation::Kind::Constant) return;
  if (allocation.isLent)
    stop(Rule::Race,
         "this reaches an array that a parallel loop is writing, and no check caught it");
  if (allocation.holder != machine.scheduler.current())
    stop(Rule::Race, "this uses data that another task has, or may have at any time",
         allocation.location, "it was made or sent here");
}

Scalars scalarsAt(Machine& machine, Access access, Pointer pointer, const Allocation& allocation,
                  size_t count) {
  if (pointer.isPunned) unsupported("memory to be accessed as a type that it does not hold");
  Overlays::Extent extent = machine.overlays.extentOf(pointer, count);
  if (extent.start.offset < 0 || extent.start.offset + extent.count > allocation.scalars.size())
    stop(Rule::Bounds, "this access lies outside its allocation");
  machine.budget.spendOnScalars(count);
  // Values that an overlay shows may share a scalar, though they share no byte.
  if (machine.races.isInLoop() && !machine.freezer.isFrozen(allocation) && !pointer.overlay)
    machine.races.record(access, pointer, count, machine.site);
  return allocation.scalars.slice(extent.start.offset, extent.count);
}

} // namespace

Pointer allocate(Machine& machine, Allocation::Kind kind, const Shape& element, uint32_t capacity) {
  return {machine.memory.add({.kind = kind,
                              .holder = machine.scheduler.current(),
                              .length = kind == Allocation::Kind::Array ? 0 : capacity,
                              .capacity = capacity,
                              .birth = machine.freezer.now(),
                              .location = machine.site,
                              .element = &element})};
}

Pointer allocateFilled(Machine& machine, Allocation::Kind kind, const Shape& element,
                       uint32_t count, ArrayRef<Scalar> contents) {
  Pointer pointer = allocate(machine, kind, element, count);
  Scalars scalars = machine.memory[pointer.allocation].scalars;
  assert(scalars.size() == contents.size());
  llvm::copy(contents, scalars.begin());
  clearReadOnly(scalars, 1);
  return pointer;
}

void freeAllocation(Machine& machine, Pointer pointer) {
  const Allocation& allocation = machine.memory[pointer.allocation];
  // The array that empty collections share outlasts its owners.
  if (allocation.kind == Allocation::Kind::Constant && allocation.capacity == 0) return;
  if (!allocation.isLive)
    stop(Rule::DoubleFree, "this frees memory a second time", allocation.location,
         "it was freed here");
  checkAccess(machine, pointer, allocation);
  checkChange(machine, pointer, allocation, "frees");
  if (machine.races.isInLoop() && allocation.kind == Allocation::Kind::Scratch)
    machine.races.record(Access::Write, pointer, allocation.scalars.size(), machine.site);
  machine.memory.end(pointer.allocation, machine.site);
}

Allocation& liveAllocation(Machine& machine, Pointer pointer) {
  if (!pointer.allocation) stop(Rule::Dead, "this uses a null pointer");
  Allocation& allocation = machine.memory[pointer.allocation];
  if (!allocation.isLive)
    stop(Rule::Dead, "this uses memory that no longer exists", allocation.location,
         "it had ended by here");
  checkAccess(machine, pointer, allocation);
  return allocation;
}

Allocation& writableAllocation(Machine& machine, Pointer pointer) {
  Allocation& allocation = liveAllocation(machine, pointer);
  checkChange(machine, pointer, allocation, "writes to");
  return allocation;
}

ArrayRef<Scalar> readable(Machine& machine, Pointer pointer, size_t count) {
  if (count == 0 && pointer.isRaw) return {};
  return machine.overlays.read(
      pointer, count,
      scalarsAt(machine, Access::Read, pointer, liveAllocation(machine, pointer), count));
}

Scalars writable(Machine& machine, Pointer pointer, size_t count) {
  if (count == 0 && pointer.isRaw) return {};
  return scalarsAt(machine, Access::Write, pointer, writableAllocation(machine, pointer), count);
}

void requireValues(ArrayRef<Scalar> scalars) {
  if (!llvm::all_of(scalars, std::mem_fn(&Scalar::hasValue)))
    stop(Rule::Unset, "this uses a place whose value was moved out or never set");
}

Value valueIn(ArrayRef<Scalar> scalars) {
  requireValues(scalars);
  return Value(scalars);
}

Value load(Machine& machine, Pointer pointer, const Shape& shape) {
  return valueIn(readable(machine, pointer, shape.size));
}

void store(Machine& machine, Pointer pointer, ArrayRef<Scalar> value) {
  Scalars target = writable(machine, pointer, value.size());
  machine.overlays.write(pointer, value, target);
  // Stored data may outlast the call that made a pointer read-only.
  clearReadOnly(target, 1);
}

bool isStale(Machine& machine, Pointer pointer, ir::TypeId type) {
  if (pointer.isTied)
    return !machine.memory[machine.ownersOfForeignMemory.at(pointer.allocation)].isLive;
  if (pointer.isRaw) return false;
  const Allocation& allocation = machine.memory[pointer.allocation];
  if (!allocation.isOnHeap()) return false;
  if (!allocation.isLive) {
    if (mayOutliveInCompiledCode(machine, pointer.allocation))
      unsupported("to know whether `+` appended in place, which decides if this view is stale");
    return true;
  }
  const ir::Type& view = machine.types[type];
  if (allocation.kind != Allocation::Kind::Array || !(view.isRef() || view.isSpan())) return false;
  int64_t count = view.isSpan() ? pointer.length : 1;
  Overlays::Extent extent =
      machine.overlays.extentOf(pointer, count * machine.shapes.elementOf(type).size);
  return extent.start.offset + extent.count > size_t{allocation.length} * allocation.element->size;
}

void clearReadOnly(Scalars value, uint32_t depth) {
  for (Scalar& scalar : value) {
    if (!scalar.is(Scalar::Kind::Pointer) || scalar.pointer().readOnlyAtDepth < depth) continue;
    Pointer pointer = scalar.pointer();
    pointer.readOnlyAtDepth = 0;
    scalar = Scalar(pointer);
  }
}

} // namespace glen::interpreter
