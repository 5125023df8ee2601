// What may point into an isolate, and out of one. Each function stops the run on a breach, with a
// note at `location`.
#pragma once

#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {

/// No reference or view leads into `members` from what `outsiders` reach, or from what the members
/// themselves point out to.
void checkNothingPointsIn(Machine& machine, const AllocationSet& members,
                          ArrayRef<TypedValue> outsiders, Location location);

/// The rule for a one-way isolate: only a field whose type names a region or a type parameter leads
/// out of `members`, and only if every field on the way to it from `contents` is such a field too.
void checkWaysOut(Machine& machine, TypedValue contents, const AllocationSet& members,
                  Location location);

/// Whether a reference or a view in `value`, or in the `members` that it owns, leads elsewhere.
bool pointsOut(Machine& machine, TypedValue value, const AllocationSet& members);

} // namespace glen::interpreter
