// Values. Each is a flat sequence of scalars, which its `Shape` gives a meaning.
#pragma once

#include "support/common.h"
#include "support/id.h"

namespace glen::interpreter {

/// Never used for a second allocation, so a stale pointer cannot be mistaken for a live one.
using AllocationId = Id<struct AllocationTag>;

using TaskId = Id<struct TaskTag>;

/// An owner, a reference, a shared value, a view or a raw pointer.
struct Pointer {
  static constexpr unsigned OverlayBits = 10;

  Pointer advanced(int64_t scalars) const {
    Pointer moved = *this;
    moved.offset = static_cast<int32_t>(offset + scalars);
    return moved;
  }
  Pointer withLength(int64_t count) const {
    Pointer resized = *this;
    resized.length = static_cast<int32_t>(count);
    return resized;
  }

  /// Absent in a null pointer.
  AllocationId allocation;
  /// In scalars.
  int32_t offset = 0;
  /// The elements of a span, or the bytes of a string.
  int32_t length = 0;
  /// If not 0, the call at this depth received the pointer, or its source, in a read-only region.
  uint32_t readOnlyAtDepth : 19 = 0;
  /// If not 0, it shows its memory as another type. See overlays.h.
  uint32_t overlay : OverlayBits = 0;
  /// It is a raw pointer, or a view that was made from one and so is never stale.
  bool isRaw : 1 = false;
  /// It is raw, and was cast to a type that does not lie at its address.
  bool isPunned : 1 = false;
  /// It is a raw view that goes stale with the owner in `Machine::ownersOfForeignMemory`.
  bool isTied : 1 = false;
};

class Scalar {
public:
  enum class Kind : uint8_t {
    /// It was never set, or its value was moved out or dropped.
    Unset,
    /// A hole in a value that may still be moved as a whole: a part that was taken, or one of
    /// `uninitialized()`.
    Hole,
    /// What follows the fields of an enum's shorter variants.
    Padding,
    Number,
    Pointer,
  };

  explicit Scalar(Kind kind = Kind::Unset) : kind_(kind), payload_{.bits = 0} {}
  explicit Scalar(Pointer pointer) : kind_(Kind::Pointer), payload_{.pointer = pointer} {}
  /// An integer is extended to 64 bits by the sign of its type. A float is its IEEE 754 encoding.
  static Scalar number(uint64_t bits) {
    Scalar scalar(Kind::Number);
    scalar.payload_.bits = bits;
    return scalar;
  }

  bool is(Kind kind) const { return kind_ == kind; }
  bool hasValue() const { return kind_ > Kind::Hole; }

  // These stop the run if the scalar is of another kind.
  uint64_t bits() const {
    require(Kind::Number);
    return payload_.bits;
  }
  int64_t integer() const { return static_cast<int64_t>(bits()); }
  Pointer pointer() const {
    require(Kind::Pointer);
    return payload_.pointer;
  }

private:
  union Payload {
    uint64_t bits;
    Pointer pointer;
  };

  void require(Kind kind) const {
    if (kind_ != kind) stopOnKind();
  }
  [[noreturn]] void stopOnKind() const;

  Kind kind_;
  Payload payload_;
};

using Value = SmallVector<Scalar, 2>;
using Scalars = llvm::MutableArrayRef<Scalar>;

inline Value numberValue(uint64_t bits) { return {Scalar::number(bits)}; }
inline Value pointerValue(Pointer pointer) { return {Scalar(pointer)}; }

} // namespace glen::interpreter
