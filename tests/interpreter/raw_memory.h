// Raw pointers. Memory keeps the type that it was made with, so a pointer may be cast to any type,
// but can be used only while a value of its type lies at its address.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// Gives each of `values`, which are of a plain type, the value whose bytes are all zero.
void fillWithZeros(const Shape& shape, Scalars values);

/// The raw pointer to where a view starts.
Pointer rawPointerTo(Pointer view);
/// The pointer `count` values of `element` on.
Pointer offsetPointer(Machine& machine, Pointer start, const Shape& element, int64_t count);
Pointer castPointer(Machine& machine, Pointer pointer, const Shape& target);
/// Traps unless the bytes are a whole number of elements of `to`.
Pointer castSpan(Machine& machine, Pointer span, const Shape& from, const Shape& to);

/// Addresses are made up. They are aligned, and in arrays and inline structs as far apart as in
/// compiled code.
uint64_t addressOf(Machine& machine, Pointer pointer);
/// The reverse, for 0 and the address of an element.
Pointer pointerAt(Machine& machine, uint64_t address, const Shape& target);

Pointer allocateScratch(Machine& machine, uint64_t bytes);
void freeScratch(Machine& machine, Pointer start);

/// Copies `count` scalars, set or not. The two ranges may overlap.
void moveScalars(Machine& machine, Pointer target, Pointer source, size_t count);
/// The same for whole elements of the source's allocation, which take `bytes` in compiled code.
void moveBytes(Machine& machine, Pointer target, Pointer source, uint64_t bytes);

} // namespace glen::interpreter
