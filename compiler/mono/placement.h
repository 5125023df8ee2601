// Where the objects of each type are kept. `opt/` decides it, and `lower/` carries it out.
#pragma once

#include "ir/types.h"

namespace glen::mono {

enum class Placement : uint8_t {
  /// In a cell, whose generation every reference carries.
  CheckedCell,
  /// In a cell. No reference outlasts its object, so each is a plain address.
  PlainCell,
  /// In its owner, as an inline struct is. No reference outlasts a move either.
  Value,
};

/// Why objects of a type are not values.
enum class Obstacle : uint8_t {
  None,
  OutlastingReference,
  WeakReference,
  RawPointer,
  Interface,
  Compared,
  Measured,
  InFixedArray,
  Recursive,
  Large,
};

struct PlacementChoice {
  Placement placement = Placement::CheckedCell;
  Obstacle obstacle = Obstacle::None;
  /// The user's code that shows the obstacle, if any does.
  Location location;
};

/// Every object is in a checked cell until a choice is made for its type.
class Placements {
public:
  explicit Placements(ir::Types& types) : types_(types) {}

  /// All choices must be made before the first question is asked.
  void choose(ir::TypeId object, PlacementChoice choice) { choices_[object] = choice; }

  /// For an object that is a value.
  void chooseColumns(ir::TypeId object) { columnar_.insert(object); }

  PlacementChoice choiceOf(ir::TypeId object) const { return choices_.lookup(object); }
  bool isValue(ir::TypeId type) const { return choiceOf(type).placement == Placement::Value; }
  /// Whether the owners of this type, and references to it, carry a generation.
  bool isChecked(ir::TypeId type) const {
    return choiceOf(type).placement == Placement::CheckedCell;
  }
  /// Whether an array of this type keeps the same word of all its elements side by side.
  bool hasColumns(ir::TypeId type) const { return columnar_.contains(type); }
  /// Whether `type` is an object that is a value, or has one in place. A borrow of it then holds an
  /// address, where it would otherwise be a copy of its bits.
  bool holdsValueObject(ir::TypeId type);

private:
  ir::Types& types_;
  DenseMap<ir::TypeId, PlacementChoice> choices_;
  DenseSet<ir::TypeId> columnar_;
  DenseMap<ir::TypeId, bool> holders_;
};

} // namespace glen::mono
