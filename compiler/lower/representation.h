// How each value is held while it is not in memory.
#pragma once

#include "lower/instructions.h"
#include "lower/layout.h"

namespace glen::lower {

/// Where in the heap an access is known to be: in one field of one kind of object, or in one kind
/// of array. An access through a view has none, and may meet any of the same scalar type.
struct Container {
  ir::TypeId type;
  uint32_t field = 0;
};

/// One scalar of a value.
struct Leaf {
  uint64_t offset = 0;
  Scalar type;
  /// Part of an enum, whose variants share their bytes.
  bool isInEnum = false;
  /// The length of a span or string, which is never negative.
  bool isLength = false;
  /// For an address that has no generation, the bytes that can be read there wherever it is in use.
  uint32_t readableBytes = 0;
  uint8_t targetAlignment = 0;
  /// Part of an enum that holds objects as values, whose bytes are reached as their fields too.
  bool overlaysObjects = false;
  /// Set if it is in a field of an object that is a value, which a reference reaches as that field
  /// wherever the object lies.
  Container container;
};

/// A small value travels as its leaves, so that the optimizer can drop those that nothing uses.
/// A large one travels as its address.
struct Representation {
  SmallVector<Leaf, 3> leaves;
  bool isInMemory = false;
};

/// A value's leaves, or the address of one that travels in memory.
using Value = SmallVector<ValueId, 3>;

// The leaves of the built-in types that have several, by name.

struct RefValue {
  static RefValue of(const Value& leaves) { return {leaves[0], leaves[1]}; }
  Value leaves() const { return {address, guard}; }

  ValueId address;
  ValueId guard;
};

struct SpanValue {
  static SpanValue of(const Value& leaves) { return {leaves[0], leaves[1], leaves[2]}; }
  Value leaves() const { return {first, guard, length}; }
  RefValue start() const { return {first, guard}; }

  ValueId first;
  ValueId guard;
  ValueId length;
};

struct StrValue {
  static StrValue of(const Value& leaves) { return {leaves[0], leaves[1], leaves[2]}; }
  Value leaves() const { return {buffer, offset, length}; }

  ValueId buffer;
  ValueId offset;
  ValueId length;
};

class Representations {
public:
  Representations(mono::Module& module, Layouts& layouts)
      : types_(module.types), placements_(module.placements), layouts_(layouts) {}

  const Representation& of(ir::TypeId type);
  /// That of a number, a `bool` or a vector.
  Scalar scalarOf(ir::TypeId id) const;
  /// Where a `ref` points, or where a span starts.
  RefValue startOf(const Value& view, ir::TypeId type) const {
    return types_[type].isRef() ? RefValue::of(view) : SpanValue::of(view).start();
  }

private:
  Representation compute(ir::TypeId id);
  Leaf leafOfAddress(ir::TypeId type);
  void addLeaves(Representation& whole, ir::TypeId part, uint64_t offset, Container container = {});
  void addEnumLeaves(Representation& whole, ir::TypeId type);

  ir::Types& types_;
  mono::Placements& placements_;
  Layouts& layouts_;
  IdVector<ir::TypeId, std::unique_ptr<Representation>> known_;
};

} // namespace glen::lower
