// Walks over the pointers between allocations.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

struct TypedValue {
  const Shape* shape;
  ArrayRef<Scalar> scalars;
  /// How many values of the shape lie in `scalars`.
  size_t count = 1;
};

/// The elements of an allocation that are in use.
inline TypedValue contentsOf(const Allocation& allocation) {
  return {allocation.element, allocation.scalars, allocation.length};
}

/// A pointer to a live allocation that is not constant. Raw pointers are none, and neither are
/// those of a `&'T`, through which nothing can be accessed.
struct Link {
  /// Whether it is a part of an isolate that lies in the value which holds it.
  enum class Enclosure : uint8_t { None, ClosedIsolate, OpenIsolate };

  bool isOwner() const { return kind == Shape::Kind::Owner; }
  bool isBorrow() const { return kind == Shape::Kind::Reference || kind == Shape::Kind::View; }

  AllocationId target;
  Shape::Kind kind = Shape::Kind::Owner;
  Enclosure enclosure = Enclosure::None;
  /// See `RegionRules::staysInRegion`.
  bool staysInRegion = false;
  /// It lies in a field for which `RegionRules::namesNoRegion` holds.
  bool isConfined = false;
};

/// Visits the links that `value` has in place. Parts that hold no value are passed over.
void forEachLink(Machine& machine, TypedValue value, llvm::function_ref<void(const Link&)> visit);

enum class Edges : uint8_t {
  /// Owners, but for those of isolates.
  Members,
  /// Owners, but for those of open isolates.
  Owners,
  /// Those, and the references that stay in their holder's region.
  WithinRegion,
  /// Owners and counted values: all that a drop would visit.
  Holdings,
};

using AllocationSet = llvm::SmallSetVector<AllocationId, 8>;

/// Adds to `found` the allocations that `root` reaches by any number of `edges`.
void addReachable(Machine& machine, TypedValue root, Edges edges, AllocationSet& found);

inline AllocationSet reachable(Machine& machine, TypedValue root, Edges edges) {
  AllocationSet found;
  addReachable(machine, root, edges, found);
  return found;
}

} // namespace glen::interpreter
