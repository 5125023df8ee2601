// Walks over the pointers between allocations.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

struct TypedValue {
  const Shape* shape;
  ArrayRef<Scalar> scalars;
};

/// The kinds of pointer, each of which includes those before it. Raw pointers, and pointers to
/// shared or constant data, are of none: their targets are in no region.
enum class Edges : uint8_t {
  Owners,
  /// Also the references that stay in their holder's region.
  WithinRegion,
  All,
};

using AllocationSet = llvm::SmallSetVector<AllocationId, 8>;

/// Adds to `found` the live allocations that `root` reaches by any number of `edges`.
void addReachable(Machine& machine, TypedValue root, Edges edges, AllocationSet& found);
/// The same, from the contents of an allocation, which is itself added if it is live.
void addReachable(Machine& machine, AllocationId root, Edges edges, AllocationSet& found);

inline AllocationSet reachable(Machine& machine, TypedValue root, Edges edges) {
  AllocationSet found;
  addReachable(machine, root, edges, found);
  return found;
}

} // namespace glen::interpreter
