// Finds the memory that a place in the IR names, and reads and writes it.
#pragma once

#include "tests/interpreter/frame.h"

namespace glen::interpreter {

struct Address {
  const Shape* shape = nullptr;
  /// Present if the place is in a local's own storage. `pointer` then has no allocation.
  ir::LocalId local;
  Pointer pointer;
};

/// Stops the run if a projection names an element, a variant or a struct that is not there.
Address resolve(Frame& frame, const ir::Place& place);

// The scalars at an address, which may be unset.
ArrayRef<Scalar> readable(Frame& frame, const Address& address);
Scalars writable(Frame& frame, const Address& address);

void store(Frame& frame, const Address& address, ArrayRef<Scalar> value);

/// The number of elements of a string, a span or an array, whose type is `type`.
int32_t lengthOf(Machine& machine, Pointer container, ir::TypeId type);

} // namespace glen::interpreter
