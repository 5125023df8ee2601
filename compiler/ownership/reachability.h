// What a value can own or point to, as far as its type tells.
#pragma once

#include "ir/types.h"

namespace glen::ownership {

/// The ways in which a value may lead to an object of some type.
struct Reach {
  bool any() const { return owns || refers; }

  /// It is such an object, or has one among what it owns.
  bool owns = false;
  /// It holds, or owns something that holds, a reference or a view that leads to one.
  bool refers = false;
};

class Reachability {
public:
  explicit Reachability(ir::Types& types) : types_(types) {}

  /// An interface or a type parameter may hide anything.
  Reach of(ir::TypeId type, ir::TypeId object);

private:
  Reach search(ir::TypeId start, ir::TypeId object);

  ir::Types& types_;
  DenseMap<std::pair<ir::TypeId, ir::TypeId>, Reach> known_;
};

} // namespace glen::ownership
