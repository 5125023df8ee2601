#include "tests/interpreter/isolates.h"

namespace glen::interpreter {

void checkNothingPointsIn(Machine& machine, const AllocationSet& members,
                          ArrayRef<TypedValue> outsiders, Location location) {
  if (members.empty()) return;
  AllocationSet outside;
  auto leave = [&](const Link& link) {
    if (link.kind != Shape::Kind::Shared && !members.contains(link.target))
      outside.insert(link.target);
  };
  auto goOnOutside = [&](const Link& link) {
    if (link.isBorrow() && members.contains(link.target))
      stop(Rule::Isolate, "a pointer into an isolate exists outside it", location,
           "this is the isolate");
    leave(link);
  };
  for (AllocationId id : members) forEachLink(machine, contentsOf(machine.memory[id]), leave);
  for (TypedValue outsider : outsiders) forEachLink(machine, outsider, goOnOutside);
  // The set grows while it is searched.
  size_t next = 0;
  while (next < outside.size())
    forEachLink(machine, contentsOf(machine.memory[outside[next++]]), goOnOutside);
}

void checkWaysOut(Machine& machine, TypedValue contents, const AllocationSet& members,
                  Location location) {
  DenseSet<AllocationId> confined;
  auto check = [&](TypedValue holder, bool isHolderConfined) {
    forEachLink(machine, holder, [&](const Link& link) {
      if (link.enclosure != Link::Enclosure::None || !(isHolderConfined || link.isConfined)) return;
      if (link.isOwner()) confined.insert(link.target);
      if (link.isBorrow() && !members.contains(link.target))
        stop(Rule::Isolate, "an isolate holds a pointer to data outside itself", location,
             "this is the isolate");
    });
  };
  check(contents, /*isHolderConfined=*/false);
  // Each member comes after its owner.
  for (AllocationId id : members) check(contentsOf(machine.memory[id]), confined.contains(id));
}

bool pointsOut(Machine& machine, TypedValue value, const AllocationSet& members) {
  bool isFound = false;
  auto check = [&](const Link& link) {
    isFound |= link.isBorrow() && link.enclosure != Link::Enclosure::OpenIsolate &&
               !members.contains(link.target);
  };
  forEachLink(machine, value, check);
  for (AllocationId id : members) forEachLink(machine, contentsOf(machine.memory[id]), check);
  return isFound;
}

} // namespace glen::interpreter
