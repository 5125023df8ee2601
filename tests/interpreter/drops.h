// Counting the shared parts of a value, and dropping one.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// Counts one more copy of each shared value that `value` holds in place.
void retain(Machine& machine, const Shape& shape, ArrayRef<Scalar> value);

/// Ends `value`, which must lie where the program cannot reach it. An object is stale before its
/// parts are dropped. Fields are dropped from first to last, and elements from last to first.
void drop(Machine& machine, const Shape& shape, ArrayRef<Scalar> value);

} // namespace glen::interpreter
