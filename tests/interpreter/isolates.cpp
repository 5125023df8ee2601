#include "tests/interpreter/isolates.h"

#include "llvm/ADT/SetOperations.h"

namespace glen::interpreter {
namespace {

AllocationSet reachableFromAny(Machine& machine, ArrayRef<TypedValue> roots) {
  AllocationSet found;
  for (TypedValue root : roots) addReachable(machine, root, Edges::All, found);
  return found;
}

} // namespace

bool borrowsWhole(Machine& machine, TypedValue isolate, ArrayRef<TypedValue> outsiders) {
  AllocationSet members = reachable(machine, isolate, Edges::Owners);
  return !members.empty() && llvm::set_is_subset(members, reachableFromAny(machine, outsiders));
}

void checkIsolated(Machine& machine, TypedValue isolate, ArrayRef<TypedValue> outsiders,
                   Location location) {
  AllocationSet members = reachable(machine, isolate, Edges::Owners);
  if (reachable(machine, isolate, Edges::All).size() > members.size())
    stop(Rule::Isolate, "an isolate holds a pointer to data outside itself", location,
         "this is the isolate");
  if (llvm::set_intersects(members, reachableFromAny(machine, outsiders)))
    stop(Rule::Isolate, "a pointer into an isolate exists outside it", location,
         "this is the isolate");
}

} // namespace glen::interpreter
