// The rule of isolates: no outside pointer enters one, and no inside pointer leaves it.
// An isolate's members are the allocations that it owns, directly or not.
#pragma once

#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {

/// Stops the run if a live pointer leads out of `isolate`, or if any of `outsiders` can reach a
/// member. `location` is where the isolate was opened or passed.
void checkIsolated(Machine& machine, TypedValue isolate, ArrayRef<TypedValue> outsiders,
                   Location location);

} // namespace glen::interpreter
