// Allocating, reading, writing and freeing, under the rules. Each function stops the run if it
// would break one.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// An array starts empty, and any other allocation has `capacity` elements. All scalars are unset.
Pointer allocate(Machine& machine, Allocation::Kind kind, const Shape& element, uint32_t capacity);
/// An allocation of `count` elements whose scalars are `contents`.
Pointer allocateFilled(Machine& machine, Allocation::Kind kind, const Shape& element,
                       uint32_t count, ArrayRef<Scalar> contents);
void freeAllocation(Machine& machine, Pointer pointer);

/// The allocation that `pointer` points into, for a look at its length or its type.
Allocation& liveAllocation(Machine& machine, Pointer pointer);
/// The same, for a change of its length.
Allocation& writableAllocation(Machine& machine, Pointer pointer);

/// The `count` scalars at `pointer`, which may be unset.
ArrayRef<Scalar> readable(Machine& machine, Pointer pointer, size_t count);
/// The same. If `pointer` has an overlay, these are the scalars that are stored under it.
Scalars writable(Machine& machine, Pointer pointer, size_t count);

void requireValues(ArrayRef<Scalar> scalars);
/// A copy of `scalars`, all of which must hold values.
Value valueIn(ArrayRef<Scalar> scalars);
Value load(Machine& machine, Pointer pointer, const Shape& shape);
void store(Machine& machine, Pointer pointer, ArrayRef<Scalar> value);

/// What a compiled program's check finds of a reference or a view, of the type `type`. No check
/// sees the end of stack memory, or of what a raw pointer led to.
bool isStale(Machine& machine, Pointer pointer, ir::TypeId type);

/// Removes from `value` the read-only marks of the calls at `depth` and deeper.
void clearReadOnly(Scalars value, uint32_t depth);

} // namespace glen::interpreter
