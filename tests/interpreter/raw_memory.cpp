#include "tests/interpreter/raw_memory.h"

#include "tests/interpreter/access.h"

namespace glen::interpreter {
namespace {

/// An address is an allocation's id plus one, above this many bits of offset.
constexpr unsigned OffsetBits = 32;

/// Whether a value of `whole` can have a `wanted` that starts `offset` scalars in.
bool holdsAt(const Shape& whole, uint32_t offset, const Shape& wanted) {
  if (offset == 0 && whole.type == wanted.type) return true;
  if (whole.kind == Shape::Kind::Repeated && whole.size > 0)
    return holdsAt(*whole.element, offset % whole.element->size, wanted);
  for (ArrayRef<Shape::Field> variant : whole.variants) {
    for (const Shape::Field& field : variant) {
      bool coversOffset = offset >= field.offset && offset < field.offset + field.shape->size;
      if (coversOffset && holdsAt(*field.shape, offset - field.offset, wanted)) return true;
    }
  }
  return false;
}

bool pointsTo(Machine& machine, Pointer pointer, const Shape& wanted) {
  const Shape& element = *machine.memory[pointer.allocation].element;
  return element.size > 0 && holdsAt(element, llvm::mod(pointer.offset, element.size), wanted);
}

const Shape& innermostElement(const Shape& shape) {
  const Shape* inner = &shape;
  while (inner->kind == Shape::Kind::Repeated) inner = inner->element;
  return *inner;
}

uint64_t bytesOf(Machine& machine, const Shape& shape) {
  return machine.layouts.of(shape.type).size;
}

/// The layout of an object is the compiler's choice, so its fields are taken to lie in order.
uint64_t startOfLast(Machine& machine, ArrayRef<Shape::Field> fields) {
  uint64_t start = 0;
  uint64_t end = 0;
  for (const Shape::Field& field : fields) {
    start = llvm::alignTo(end, machine.layouts.of(field.shape->type).alignment);
    end = start + bytesOf(machine, *field.shape);
  }
  return start;
}

/// Where the scalar at `offset` lies in a value of `shape`. Within an enum, scalars count as bytes.
uint64_t bytesInto(Machine& machine, const Shape& shape, uint32_t offset) {
  if (offset == 0) return 0;
  if (shape.kind == Shape::Kind::Repeated)
    return (offset / shape.element->size * bytesOf(machine, *shape.element)) +
           bytesInto(machine, *shape.element, offset % shape.element->size);
  if (shape.kind != Shape::Kind::Record || machine.types.is(shape.type, ir::TypeKind::Borrow))
    return offset;
  ArrayRef<Shape::Field> fields = shape.variants.front();
  fields = fields.take_while([&](const Shape::Field& each) { return each.offset <= offset; });
  uint64_t start = machine.types.isObject(shape.type)
                       ? startOfLast(machine, fields)
                       : machine.layouts.of(shape.type).offsets.front()[fields.size() - 1];
  return start + bytesInto(machine, *fields.back().shape, offset - fields.back().offset);
}

bool isUntypedScratch(const Allocation& allocation) {
  return allocation.kind == Allocation::Kind::Scratch && allocation.isLive &&
         allocation.element->type == ir::ByteType &&
         llvm::none_of(allocation.scalars, std::mem_fn(&Scalar::hasValue));
}

/// Types that are not plain have no value that is all zeros, and are left unset.
void shapeScratch(Machine& machine, AllocationId id, const Shape& element) {
  Allocation& scratch = machine.memory[id];
  machine.memory.reshape(id, element,
                         scratch.capacity / std::max<uint64_t>(bytesOf(machine, element), 1));
  if (machine.types.traits(element.type).isPlain) fillWithZeros(element, scratch.scalars);
}

Pointer partOfBox(Machine& machine, Box& box, int32_t offset, const Shape& shape) {
  AllocationId& part = box.parts[offset];
  if (!part) {
    part = allocate(machine, Allocation::Kind::Scratch, shape, 1).allocation;
    machine.shared.boxesByAllocation[part] = &box;
  }
  return rawPointerTo({part});
}

} // namespace

void fillWithZeros(const Shape& shape, Scalars values) {
  if (!shape.holdsPointer) return llvm::fill(values, Scalar::number(0));
  if (shape.kind == Shape::Kind::RawPointer) return llvm::fill(values, Scalar(rawPointerTo({})));
  if (shape.kind == Shape::Kind::Repeated) return fillWithZeros(*shape.element, values);
  for (; !values.empty(); values = values.drop_front(shape.size))
    for (const Shape::Field& field : shape.variants.front())
      fillWithZeros(*field.shape, field.in(values));
}

Pointer rawPointerTo(Pointer view) {
  return {.allocation = view.allocation,
          .offset = view.offset,
          .overlay = view.overlay,
          .isRaw = true,
          .isPunned = view.isPunned};
}

Pointer offsetPointer(Machine& machine, Pointer start, const Shape& element, int64_t count) {
  if (count == 0 || element.size == 0) return start;
  if (!start.allocation) unsupported("arithmetic on a null pointer");
  if (!llvm::isInt<32>(count) || !llvm::isInt<32>(start.offset + (count * element.size)))
    unsupported("a pointer far outside its allocation");
  Pointer end = start.advanced(count * element.size);
  bool isRun = innermostElement(*machine.memory[start.allocation].element).type ==
               innermostElement(element).type;
  if (!start.isRaw || start.overlay || isRun) return end;
  // Counting in scalars agrees with counting in bytes only across values of the one type.
  machine.budget.spendSteps(std::abs(count));
  for (int64_t step : llvm::seq(std::min<int64_t>(count, 0), std::max<int64_t>(count, 0)))
    if (!pointsTo(machine, start.advanced(step * element.size), element))
      unsupported("arithmetic on a pointer to a type that its memory does not hold");
  end.isPunned = !pointsTo(machine, end, element);
  return end;
}

Pointer castPointer(Machine& machine, Pointer pointer, const Shape& target) {
  if (!pointer.allocation) return pointer;
  if (pointer.overlay)
    return machine.overlays.cast(pointer, machine.overlays.shownBy(pointer), target);
  Box* box = machine.shared.boxesByAllocation.lookup(pointer.allocation);
  if (box && box->bytes == pointer.allocation && target.type != ir::ByteType)
    return partOfBox(machine, *box, pointer.offset, target);
  if (!box && isUntypedScratch(machine.memory[pointer.allocation]))
    shapeScratch(machine, pointer.allocation, target);
  pointer.isPunned = target.size > 0 && !pointsTo(machine, pointer, target);
  return pointer;
}

Pointer castSpan(Machine& machine, Pointer span, const Shape& from, const Shape& to) {
  uint64_t bytes = span.length * bytesOf(machine, from);
  uint64_t size = bytesOf(machine, to);
  if (size == 0 ? bytes != 0 : bytes % size != 0)
    trap("bounds", format("{0} bytes are not a whole number of elements of size {1}", bytes, size));
  uint64_t count = size == 0 ? 0 : bytes / size;
  if (count > INT32_MAX) trap("bounds", format("a span cannot have {0} elements", count));
  return machine.overlays.cast(span, from, to).withLength(count);
}

uint64_t addressOf(Machine& machine, Pointer pointer) {
  if (!pointer.allocation) return 0;
  if (pointer.overlay) {
    Overlays::Extent extent = machine.overlays.extentOf(pointer, 0);
    return addressOf(machine, extent.start) + extent.skippedBytes;
  }
  uint64_t base = uint64_t{pointer.allocation.index + 1} << OffsetBits;
  const Shape& element = innermostElement(*machine.memory[pointer.allocation].element);
  if (element.size == 0) return base;
  int64_t index = llvm::divideFloorSigned(int64_t{pointer.offset}, int64_t{element.size});
  return base + (index * bytesOf(machine, element)) +
         bytesInto(machine, element, llvm::mod(pointer.offset, element.size));
}

Pointer pointerAt(Machine& machine, uint64_t address, const Shape& target) {
  if (address == 0) return rawPointerTo({});
  AllocationId id((address >> OffsetBits) - 1);
  uint64_t offset = llvm::Lo_32(address);
  if (!id || id >= machine.memory.nextId()) unsupported("a pointer to an address of its choice");
  const Shape& element = *machine.memory[id].element;
  uint64_t stride = std::max<uint64_t>(bytesOf(machine, element), 1);
  if (offset % stride != 0) unsupported("a pointer made from an address inside a value");
  Pointer start = rawPointerTo({id});
  return castPointer(machine, offsetPointer(machine, start, element, offset / stride), target);
}

Pointer allocateScratch(Machine& machine, uint64_t bytes) {
  if (bytes > INT32_MAX) overBudget("memory");
  return rawPointerTo(
      allocate(machine, Allocation::Kind::Scratch, machine.shapes.of(ir::ByteType), bytes));
}

void freeScratch(Machine& machine, Pointer start) {
  if (!start.allocation) return;
  if (machine.memory[start.allocation].kind != Allocation::Kind::Scratch || start.offset != 0)
    stop(Rule::Type, "this frees memory that `allocate` did not give");
  freeAllocation(machine, start);
}

void moveScalars(Machine& machine, Pointer target, Pointer source, size_t count) {
  store(machine, target, Value(readable(machine, source, count)));
}

void moveBytes(Machine& machine, Pointer target, Pointer source, uint64_t bytes) {
  if (bytes == 0) return;
  const Shape& element = *liveAllocation(machine, source).element;
  moveScalars(machine, castPointer(machine, target, element), castPointer(machine, source, element),
              bytes / bytesOf(machine, element) * element.size);
}

} // namespace glen::interpreter
