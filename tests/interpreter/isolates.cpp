#include "tests/interpreter/isolates.h"

namespace glen::interpreter {

void checkIsolated(Machine& machine, TypedValue isolate, ArrayRef<TypedValue> outsiders,
                   Location location) {
  AllocationSet members = reachable(machine, isolate, Edges::Owners);
  if (reachable(machine, isolate, Edges::All).size() > members.size())
    stop(Rule::Isolate, "an isolate holds a pointer to data outside itself", location,
         "this is the isolate");
  AllocationSet outside;
  for (TypedValue outsider : outsiders) addReachable(machine, outsider, Edges::All, outside);
  if (llvm::any_of(outside, [&](AllocationId id) { return members.contains(id); }))
    stop(Rule::Isolate, "a pointer into an isolate exists outside it", location,
         "this is the isolate");
}

} // namespace glen::interpreter
