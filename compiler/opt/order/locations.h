// Classes of memory, by type: two accesses that have no class in common never meet.
#pragma once

#include "mono/module.h"

#include <bitset>

namespace glen::opt {

/// A Bloom filter over the classes. A collision only keeps two things in their order.
using Locations = std::bitset<512>;

/// A class is a field of one kind of object, the length of one kind of array, or the values of one
/// type that a view can show. Immutable data is in none, nor is a local that no view can show.
class LocationClasses {
public:
  explicit LocationClasses(mono::Module& module);

  /// What an access to `place` touches, if it lies behind its base.
  Locations of(const ir::Place& place, const ir::Body& body);
  /// A value of this type in an array, or wherever else a view or a raw pointer leads to it.
  Locations ofViewed(ir::TypeId type);
  /// The length of a `[]T`, given the `T`.
  static Locations ofLength(ir::TypeId element);

private:
  using ObjectField = std::pair<ir::TypeId, uint32_t>;

  /// The field of an object that `place` is in, if it is in one.
  std::optional<ObjectField> fieldOf(const ir::Place& place, const ir::Body& body) const;
  ir::TypeId accessedType(const ir::Place& place, const ir::Body& body);

  ir::Types& types_;
  /// The fields to which a `ref` is made somewhere, so that a view can show them.
  DenseSet<ObjectField> viewedFields_;
  /// The numbers that a view of another type may show.
  Locations punned_;
  DenseMap<ir::TypeId, Locations> viewed_;
};

} // namespace glen::opt
