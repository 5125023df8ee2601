// How the interpreter holds each concrete type. It counts in scalars, and knows no alignments or
// niches. Only a union is held as bytes.
#pragma once

#include "tests/interpreter/region_rules.h"
#include "tests/interpreter/value.h"

#include "lower/layout.h"

namespace glen::interpreter {

struct Shape {
  enum class Kind : uint8_t {
    // One scalar each.
    Number,
    Owner,
    /// To an object, weak or not.
    Reference,
    /// A `str`, a `#[]T` or an immutable interface.
    Shared,
    /// A ref or a span.
    View,
    RawPointer,

    /// The fields of one variant in a row: a tuple, an inline struct, a lambda, `void`, or the
    /// contents of an object.
    Record,
    /// The variant's position, its fields, and padding up to the longest variant.
    Enum,
    /// A fixed array, a vector, or the bytes of a union.
    Repeated,
  };

  struct Field {
    const Shape* shape;
    uint32_t offset;
    /// See `RegionRules::staysInRegion`.
    bool staysInRegion;
    /// See `RegionRules::namesNoRegion`.
    bool namesNoRegion;

    template <typename Range>
    Range in(Range whole) const {
      return whole.slice(offset, shape->size);
    }
  };

  /// The fields that `value`, a record or an enum, has.
  ArrayRef<Field> fieldsOf(ArrayRef<Scalar> value) const {
    return variants[kind == Kind::Enum ? value.front().bits() : 0];
  }
  /// The element at `index` of a run of values of this shape.
  template <typename Range>
  Range at(Range elements, size_t index) const {
    return elements.slice(index * size, size);
  }

  Kind kind = Kind::Record;
  ir::TypeId type;
  /// In scalars. It is 0 for exactly those types that take no bytes in compiled code.
  uint32_t size = 1;
  bool isCopyable = true;
  bool needsDrop = false;
  bool holdsShared = false;
  bool holdsPointer = false;
  /// A record of the owner of a count of openings, and then the contents; or a snapshot of one.
  bool isIsolate = false;
  /// Its fields are overlays of its bytes.
  bool isUnion = false;
  std::vector<SmallVector<Field, 4>> variants;
  /// For `Repeated`.
  const Shape* element = nullptr;
  uint32_t count = 0;
};

class Shapes {
public:
  Shapes(ir::Types& types, const RegionRules& rules, lower::Layouts& layouts)
      : types_(types), rules_(rules), layouts_(layouts) {}

  /// That of a value in place. For an object, this is the shape of its owner.
  const Shape& of(ir::TypeId type);
  /// That of the fields in the cell of a struct that is an object.
  const Shape& contentsOf(ir::TypeId type);
  /// That of what a ref, span, raw pointer, string or array has as its target or elements.
  const Shape& elementOf(ir::TypeId type);

private:
  Shape::Kind kindOf(ir::TypeId id) const;
  Shape compute(ir::TypeId type);
  void addVariants(Shape& shape, ir::TypeId type);

  ir::Types& types_;
  const RegionRules& rules_;
  lower::Layouts& layouts_;
  std::deque<Shape> storage_;
  IdVector<ir::TypeId, const Shape*> values_;
  IdVector<ir::TypeId, const Shape*> contents_;
};

} // namespace glen::interpreter
