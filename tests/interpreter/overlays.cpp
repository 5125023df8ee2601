#include "tests/interpreter/overlays.h"

#include "tests/interpreter/halt.h"
#include "tests/interpreter/numbers.h"

namespace glen::interpreter {

Pointer Overlays::cast(Pointer pointer, const Shape& from, const Shape& to, uint64_t bytes) {
  if (from.size == 0 || to.size == 0) return pointer;
  Overlay overlay =
      pointer.overlay ? overlayOf(pointer) : Overlay{&from, pointer.offset % from.size, &from, 0};
  uint64_t position = positionOf(overlay, pointer.offset) + bytes;
  overlay.shown = &to;
  overlay.firstByte = position % bytesOf(to);
  if (!llvm::is_contained(overlays_, overlay)) overlays_.push_back(overlay);
  if (!llvm::isUInt<Pointer::OverlayBits>(overlays_.size())) overBudget("casts");
  pointer.overlay = llvm::find(overlays_, overlay) - overlays_.begin() + 1;
  pointer.offset = static_cast<int32_t>(position / bytesOf(to) * to.size);
  return pointer;
}

Pointer Overlays::partOf(Pointer pointer, const Shape& whole, const Shape& part, uint32_t index) {
  return cast(pointer, whole.isUnion ? *whole.element : whole, part,
              whole.isUnion ? 0 : offsetOf(whole, index));
}

Overlays::Extent Overlays::extentOf(Pointer pointer, size_t count) {
  if (!pointer.overlay) return {pointer, count, 0};
  const Overlay& overlay = overlayOf(pointer);
  uint64_t stride = bytesOf(*overlay.stored);
  uint64_t start = positionOf(overlay, pointer.offset);
  uint64_t end = start + (count / overlay.shown->size * bytesOf(*overlay.shown));
  uint64_t first = start / stride;
  pointer.overlay = 0;
  pointer.offset = static_cast<int32_t>(overlay.firstScalar + (first * overlay.stored->size));
  return {pointer, (llvm::divideCeil(end, stride) - first) * overlay.stored->size, start % stride};
}

ArrayRef<Scalar> Overlays::read(Pointer pointer, size_t count, ArrayRef<Scalar> stored) {
  if (!pointer.overlay) return stored;
  std::vector<uint8_t> bytes = encode(*overlayOf(pointer).stored, stored);
  lastRead_.resize(count);
  decode(shownBy(pointer), Bytes(bytes).drop_front(extentOf(pointer, count).skippedBytes),
         lastRead_);
  return lastRead_;
}

void Overlays::write(Pointer pointer, ArrayRef<Scalar> value, Scalars stored) {
  if (!pointer.overlay) {
    llvm::copy(value, stored.begin());
    return;
  }
  const Overlay& overlay = overlayOf(pointer);
  std::vector<uint8_t> bytes = encode(*overlay.stored, stored);
  llvm::copy(encode(*overlay.shown, value),
             bytes.data() + extentOf(pointer, value.size()).skippedBytes);
  decode(*overlay.stored, bytes, stored);
}

uint64_t Overlays::bytesOf(const Shape& shape) {
  return layouts_.of(types_.unborrowed(shape.type)).size;
}

uint64_t Overlays::offsetOf(const Shape& whole, uint32_t index) {
  if (whole.kind == Shape::Kind::Repeated) return index * bytesOf(*whole.element);
  return layouts_.of(types_.unborrowed(whole.type)).offsets.front()[index];
}

/// In bytes, from the start of the stored run.
uint64_t Overlays::positionOf(const Overlay& overlay, int32_t offset) {
  if (offset < 0) unsupported("a cast pointer before the start of its memory");
  return overlay.firstByte + (offset / overlay.shown->size * bytesOf(*overlay.shown));
}

void Overlays::forEachNumber(const Shape& shape, size_t count, Bytes bytes,
                             llvm::function_ref<void(const ir::Type&, Bytes)> visit) {
  if (shape.holdsPointer) unsupported("the bytes of a pointer");
  uint64_t stride = bytesOf(shape);
  for (size_t position : llvm::seq(count)) {
    Bytes own = bytes.slice(position * stride, stride);
    if (shape.kind == Shape::Kind::Number) {
      visit(types_[shape.type], own);
    } else if (shape.kind == Shape::Kind::Repeated) {
      forEachNumber(*shape.element, shape.count, own, visit);
    } else {
      for (auto [index, field] : llvm::enumerate(shape.variants.front()))
        forEachNumber(*field.shape, 1, own.drop_front(offsetOf(shape, index)), visit);
    }
  }
}

std::vector<uint8_t> Overlays::encode(const Shape& shape, ArrayRef<Scalar> values) {
  size_t count = values.size() / shape.size;
  std::vector<uint8_t> bytes(count * bytesOf(shape));
  forEachNumber(shape, count, bytes, [&](const ir::Type&, Bytes own) {
    uint64_t bits = values.consume_front().bits();
    std::memcpy(own.data(), &bits, own.size());
  });
  return bytes;
}

void Overlays::decode(const Shape& shape, Bytes bytes, Scalars values) {
  Scalar* next = values.begin();
  forEachNumber(shape, values.size() / shape.size, bytes, [&](const ir::Type& type, Bytes own) {
    uint64_t bits = 0;
    std::memcpy(&bits, own.data(), own.size());
    *next++ = type.isFloat() ? Scalar::number(bits) : wrapInteger(bits, type);
  });
}

} // namespace glen::interpreter
