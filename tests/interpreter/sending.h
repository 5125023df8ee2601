// How values pass between tasks. Each allocation is held by one task, or by none while it is in a
// channel or behind a lock, and only its holder may access it.
#pragma once

#include "tests/interpreter/object_graph.h"

namespace glen::interpreter {

/// Makes every reference and view into the value at `place` stale, and gives it counted values of
/// its own. Traps if it holds an open isolate, and stops the run if it points elsewhere.
void sever(Machine& machine, Pointer place, const Shape& shape);

/// Ends the current task's hold on all that `value` holds. Stops the run if it points elsewhere.
void giveUp(Machine& machine, TypedValue value);
/// Makes all that `value` holds the current task's, and as writable as what it makes now.
void adopt(Machine& machine, TypedValue value);

} // namespace glen::interpreter
