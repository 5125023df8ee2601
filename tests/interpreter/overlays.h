// Plain memory that is seen as another plain type, through a cast span or a field of a union. The
// memory keeps its own scalars, and each access converts by way of their bytes.
#pragma once

#include "tests/interpreter/shapes.h"

namespace glen::interpreter {

/// A pointer with an overlay counts its offset in scalars of the type that it shows, and accesses
/// whole values of that type.
class Overlays {
public:
  /// The stored scalars that hold some bytes.
  struct Extent {
    /// It has no overlay.
    Pointer start;
    size_t count;
    /// How far into them the bytes begin.
    uint64_t skippedBytes;
  };

  Overlays(ir::Types& types, lower::Layouts& layouts) : types_(types), layouts_(layouts) {}

  /// A pointer to the `to` that lies `bytes` after the `from` at `pointer`.
  Pointer cast(Pointer pointer, const Shape& from, const Shape& to, uint64_t bytes = 0);
  /// The same, for a field or an element of `whole`.
  Pointer partOf(Pointer pointer, const Shape& whole, const Shape& part, uint32_t index);

  const Shape& shownBy(Pointer pointer) const { return *overlayOf(pointer).shown; }
  /// What holds the `count` scalars that `pointer` shows. That is those, if it has no overlay.
  Extent extentOf(Pointer pointer, size_t count);

  // `stored` is the scalars of the extent.
  /// The result lasts until the next read.
  ArrayRef<Scalar> read(Pointer pointer, size_t count, ArrayRef<Scalar> stored);
  /// Padding in `value` is written as zeros.
  void write(Pointer pointer, ArrayRef<Scalar> value, Scalars stored);

private:
  /// The memory is taken to be a run of `stored` that begins at the scalar `firstScalar`. A run of
  /// `shown` begins `firstByte` into that.
  struct Overlay {
    bool operator==(const Overlay&) const = default;

    const Shape* stored;
    uint32_t firstScalar;
    const Shape* shown;
    uint64_t firstByte;
  };
  using Bytes = llvm::MutableArrayRef<uint8_t>;

  const Overlay& overlayOf(Pointer pointer) const { return overlays_[pointer.overlay - 1]; }
  uint64_t bytesOf(const Shape& shape);
  uint64_t offsetOf(const Shape& whole, uint32_t index);
  uint64_t positionOf(const Overlay& overlay, int32_t offset);
  /// Visits each number in `count` values of `shape`, in order, with the bytes that it takes.
  void forEachNumber(const Shape& shape, size_t count, Bytes bytes,
                     llvm::function_ref<void(const ir::Type&, Bytes)> visit);
  std::vector<uint8_t> encode(const Shape& shape, ArrayRef<Scalar> values);
  void decode(const Shape& shape, Bytes bytes, Scalars values);

  ir::Types& types_;
  lower::Layouts& layouts_;
  std::vector<Overlay> overlays_;
  Value lastRead_;
};

} // namespace glen::interpreter
