// Where the bytes of each concrete type are. Inline structs are laid out as C would.
#pragma once

#include "mono/module.h"

namespace glen::lower {

/// A view's guard is a reference to the cell that it shows, or null if that is never freed.
struct StoredRef {
  void* address;
  void* guard;
};

struct StoredSpan {
  void* first;
  void* guard;
  int32_t length;
};

struct Layout {
  /// How an enum says which variant it holds.
  enum class Tag : uint8_t {
    None,
    /// An unsigned integer of `tagBytes` at offset 0.
    Stored,
    /// It is one pointer, which is null for the variant with no fields.
    Null,
  };

  /// Past `limits::TypeBytes`, this is only known to be too large.
  uint64_t size = 0;
  uint32_t alignment = 1;
  Tag tag = Tag::None;
  uint8_t tagBytes = 0;
  /// For `Tag::Null`, the variant that has no fields.
  uint32_t nullVariant = 0;
  /// For each variant, the offset of each field.
  std::vector<SmallVector<uint64_t, 4>> offsets;
};

class Layouts {
public:
  explicit Layouts(mono::Module& module) : types_(module.types), placements_(module.placements) {}

  /// That of a value in place. For an object in a cell, this is the layout of its owner.
  const Layout& of(ir::TypeId type);
  /// That of an object's cell, header included.
  const Layout& cellOf(ir::TypeId type);
  /// The one that has the offsets of a type's fields: its cell's if it has one, or else its own.
  const Layout& ofFields(ir::TypeId type) { return hasCell(type) ? cellOf(type) : of(type); }

  bool hasCell(ir::TypeId type) const {
    return types_.isObject(type) && !placements_.isValue(type);
  }
  /// Whether a value is one address, which is never null.
  bool isAddress(ir::TypeId type) {
    if (isReferenceIntoColumns(type)) return false;
    return (types_.isHandle(type) && !placements_.isValue(type)) || isIndirectSnapshot(type);
  }
  /// Whether it is a reference that has a gap after its address (`columns.h`).
  bool isReferenceIntoColumns(ir::TypeId type) const {
    return types_.is(type, ir::TypeKind::Borrow) && placements_.hasColumns(types_[type].element());
  }
  /// Whether it is a snapshot of an enum that holds objects as values, and so is the address of the
  /// original. An enum changes only as a whole, which no reference to those objects outlasts.
  bool isIndirectSnapshot(ir::TypeId type);
  /// The inline type whose bits a snapshot copies, if it does, and any other type as it is.
  ir::TypeId shapeOf(ir::TypeId type);
  /// The types that a shape has in place, for one of its variants.
  SmallVector<ir::TypeId, 8> fieldsOf(ir::TypeId shape, uint32_t variant = 0) {
    return types_.is(shape, ir::TypeKind::Borrow) ? types_.parts(shape)
                                                  : types_.fields(shape, variant);
  }

private:
  Layout compute(ir::TypeId id);
  bool isNeverNull(ir::TypeId type);
  Layout computeEnum(ir::TypeId type);
  void addObjectFields(Layout& layout, ir::TypeId object, uint64_t start);
  void addFields(Layout& layout, ArrayRef<ir::TypeId> fields, uint64_t start, bool isPacked);

  ir::Types& types_;
  mono::Placements& placements_;
  std::deque<Layout> storage_;
  DenseMap<ir::TypeId, const Layout*> values_;
  DenseMap<ir::TypeId, const Layout*> cells_;
};

} // namespace glen::lower
