// Where the bytes of each concrete type are. Inline structs are laid out as C would.
#pragma once

#include "ir/types.h"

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
  explicit Layouts(ir::Types& types) : types_(types) {}

  /// That of a value in place. For an object, this is the layout of its owner.
  const Layout& of(ir::TypeId type);
  /// That of an object's cell, header included.
  const Layout& cellOf(ir::TypeId type);
  /// The inline type that a snapshot shows, and any other type as it is.
  ir::TypeId shapeOf(ir::TypeId type) const {
    return types_.isReference(type) ? type : types_.unborrowed(type);
  }

private:
  Layout compute(ir::TypeId id);
  Layout computeEnum(ir::TypeId type);
  void addFields(Layout& layout, ArrayRef<ir::TypeId> fields, uint64_t start, bool isPacked);

  ir::Types& types_;
  std::deque<Layout> storage_;
  DenseMap<ir::TypeId, const Layout*> values_;
  DenseMap<ir::TypeId, const Layout*> cells_;
};

} // namespace glen::lower
