// The rule of isolates: no outside pointer enters one, and no inside pointer leaves it.
// An isolate's members are the allocations that it owns, directly or not.
#pragma once

#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {

/// Whether `outsiders` reach all of an isolate that is closed. A `&'T` does, and is allowed since
/// nothing can be accessed through it. Erasure leaves no other way to tell one from a `&T`.
bool borrowsWhole(Machine& machine, TypedValue isolate, ArrayRef<TypedValue> outsiders);

/// Stops the run if a live pointer leads out of `isolate`, or if any of `outsiders` can reach a
/// member. `location` is where the isolate was opened or passed.
void checkIsolated(Machine& machine, TypedValue isolate, ArrayRef<TypedValue> outsiders,
                   Location location);

} // namespace glen::interpreter
