#include "tests/interpreter/loans.h"

#include "tests/interpreter/access.h"

namespace glen::interpreter {

bool lendArray(Machine& machine, Pointer items, const Shape& element) {
  if (items.isRaw) return false;
  trapIfLent(machine, items.allocation);
  const Allocation& holder = machine.memory[items.allocation];
  if (holder.kind != Allocation::Kind::Array ||
      machine.layouts.of(holder.element->type).size != machine.layouts.of(element.type).size)
    return false;
  writableAllocation(machine, items).isLent = true;
  return true;
}

void trapIfLent(Machine& machine, AllocationId array) {
  if (machine.memory[array].isLent)
    trap("overlap",
         "a parallel loop is writing this array, so its iterations have no other way to it");
}

void trapIfShowsLent(Machine& machine, TypedValue value) {
  forEachLink(machine, value, [&](const Link& link) {
    if (link.kind != Shape::Kind::View) return;
    trapIfLent(machine, link.target);
    const Allocation& target = machine.memory[link.target];
    if (machine.types.isView(target.element->type)) trapIfShowsLent(machine, contentsOf(target));
  });
}

void thawElements(Machine& machine, Pointer own, const Shape& element) {
  if (!element.isIsolate) return;
  size_t count = own.length;
  TypedValue elements{&element, readable(machine, own, count * element.size), count};
  for (AllocationId id : reachable(machine, elements, Edges::Owners)) machine.freezer.thaw(id);
}

} // namespace glen::interpreter
