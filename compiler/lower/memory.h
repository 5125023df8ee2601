// Places in memory, and the loading and storing of whole values.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

/// How a place is spread over the columns of an array (`columns.h`).
struct Columns {
  /// Absent if its bytes are known to lie together.
  ValueId gap;
  uint32_t width = 0;
  /// Where in a word it starts.
  uint32_t start = 0;
};

struct Address {
  ValueId pointer;
  ir::TypeId type;
  /// Absent for memory that is never stale.
  ValueId guard;
  Container container;
  /// False for the stack and for raw memory, whose accesses may meet those of any value.
  bool isTyped = false;
  bool isInEnum = false;
  bool isPacked = false;
  bool isInUnion = false;
  /// The scopes in which it is frozen, if any.
  ScopeListId frozenIn;
  Columns columns;
};

Address addSlot(Emitter& emitter, ir::TypeId type, Symbol name = {});
/// Where the enum is that an indirect snapshot shows. Any other address stays as it is.
Address originalOf(Emitter& emitter, const Address& address);
Address fieldOf(Emitter& emitter, Address whole, uint32_t index, uint32_t variant = 0);
/// `index` is an `I64`. For an element in columns, this is its first word.
ValueId elementAt(Emitter& emitter, ValueId first, ir::TypeId element, ValueId index,
                  bool isInBounds = true);

/// A value that travels in memory is copied, so that it stays as it is now.
Value load(Emitter& emitter, const Address& address);
/// As `load`, for a value that is finished with before its place can change.
Value peek(Emitter& emitter, const Address& address);
/// Gives `&T` of the `T` at `address`.
Value borrow(Emitter& emitter, const Address& address);
void store(Emitter& emitter, const Value& value, const Address& address);
/// Zeroes the bytes of the plain value at `address` that are in none of its fields.
void clearPadding(Emitter& emitter, const Address& address);
/// The value's own memory if it has any, and otherwise a copy on the stack.
Address spill(Emitter& emitter, const Value& value, ir::TypeId type);

/// The position of the variant in an enum, as an `I32`.
ValueId tagOf(Emitter& emitter, const Address& place);
/// Makes an inline value from the fields of one of its variants.
Value assemble(Emitter& emitter, ir::TypeId type, uint32_t variant, ArrayRef<Value> fields);

} // namespace glen::lower
