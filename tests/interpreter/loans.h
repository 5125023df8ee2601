// The array that a parallel loop writes. Its iterations have raw views of their own elements, and
// any other access to it stops the run.
#pragma once

#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {

/// Lends the array that `items` shows. False if they lie anywhere else, or are only parts of its
/// elements.
bool lendArray(Machine& machine, Pointer items, const Shape& element);

// The checks that a program makes.
void trapIfLent(Machine& machine, AllocationId array);
/// Traps if `value` holds a view of a lent array, or a `ref` to such a value.
void trapIfShowsLent(Machine& machine, TypedValue value);

/// Lets the current iteration change the isolates that are its own elements.
void thawElements(Machine& machine, Pointer own, const Shape& element);

} // namespace glen::interpreter
