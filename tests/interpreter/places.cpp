#include "tests/interpreter/places.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/raw_memory.h"

namespace glen::interpreter {
namespace {

using ir::Projection;

int64_t indexOf(Frame& frame, const Projection& element) {
  return frame.scalarOf(ir::LocalId(element.index)).integer();
}

int64_t indexBelow(Frame& frame, const Projection& element, int64_t length) {
  int64_t index = indexOf(frame, element);
  if (index < 0 || index >= length)
    stop(Rule::Bounds, format("no check caught the index {0}, for length {1}", index, length));
  return index;
}

/// The place that the first projection reaches behind a pointer.
Address behind(Frame& frame, ir::LocalId base, const Projection& first) {
  Machine& machine = frame.machine;
  ir::TypeId type = frame.typeOf(base);
  Pointer pointer = frame.scalarOf(base).pointer();
  if (first.kind == Projection::Kind::Deref && !machine.types[type].isRef()) {
    const Shape& contents = *liveAllocation(machine, pointer).element;
    ir::TypeId expected = machine.types.unborrowed(type);
    if (contents.type != expected)
      stop(Rule::Type, format("this uses a `{0}` as a `{1}`", machine.types.name(contents.type),
                              machine.types.name(expected)));
    return {.shape = &contents, .pointer = pointer};
  }
  const Shape& element = machine.shapes.elementOf(type);
  if (first.kind == Projection::Kind::Deref) return {.shape = &element, .pointer = pointer};
  if (machine.types.is(type, ir::TypeKind::Pointer))
    return {.shape = &element,
            .pointer = offsetPointer(machine, pointer, element, indexOf(frame, first))};
  int64_t index = indexBelow(frame, first, lengthOf(machine, pointer, type));
  return {.shape = &element, .pointer = pointer.advanced(index * element.size)};
}

void requireVariant(Frame& frame, const Address& address, uint32_t variant) {
  const Scalar& tag = address.local ? frame.scalarsOf(address.local)[address.pointer.offset]
                                    : readable(frame.machine, address.pointer, 1).front();
  if (tag.bits() != variant) stop(Rule::Type, "this uses a field of a variant that is not there");
}

Address project(Frame& frame, Address address, const Projection& projection) {
  Machine& machine = frame.machine;
  const Shape& whole = *address.shape;
  int64_t index = projection.kind == Projection::Kind::Element
                      ? indexBelow(frame, projection, whole.count)
                      : projection.index;
  auto part = [&](const Shape& shape, int64_t offset) {
    return Address{&shape, address.local,
                   address.pointer.overlay || whole.isUnion
                       ? machine.overlays.partOf(address.pointer, whole, shape, index)
                       : address.pointer.advanced(offset)};
  };
  if (whole.isUnion)
    return part(machine.shapes.of(machine.types.project(whole.type, projection)), 0);
  if (whole.kind == Shape::Kind::Repeated) return part(*whole.element, index * whole.element->size);
  if (whole.kind == Shape::Kind::Enum) requireVariant(frame, address, projection.variant);
  const Shape::Field& field = whole.variants[projection.variant][index];
  return part(*field.shape, field.offset);
}

Scalars storageInLocal(Frame& frame, const Address& address) {
  Overlays::Extent extent = frame.machine.overlays.extentOf(address.pointer, address.shape->size);
  return frame.scalarsOf(address.local).slice(extent.start.offset, extent.count);
}

} // namespace

Address resolve(Frame& frame, const ir::Place& place) {
  ArrayRef<Projection> projections = place.projections;
  Address address{&frame.shapeOf(place.base), place.base};
  if (frame.machine.types.isIndirect(place, frame.body))
    address = behind(frame, place.base, projections.consume_front());
  for (const Projection& projection : projections) address = project(frame, address, projection);
  return address;
}

ArrayRef<Scalar> readable(Frame& frame, const Address& address) {
  if (!address.local) return readable(frame.machine, address.pointer, address.shape->size);
  return frame.machine.overlays.read(address.pointer, address.shape->size,
                                     storageInLocal(frame, address));
}

Scalars writable(Frame& frame, const Address& address) {
  if (!address.local) return writable(frame.machine, address.pointer, address.shape->size);
  frame.checkWrite(address.local);
  return storageInLocal(frame, address);
}

void store(Frame& frame, const Address& address, ArrayRef<Scalar> value) {
  if (!address.local) return store(frame.machine, address.pointer, value);
  frame.machine.overlays.write(address.pointer, value, writable(frame, address));
}

int32_t lengthOf(Machine& machine, Pointer container, ir::TypeId type) {
  if (type == ir::StrType || machine.types[type].isSpan()) return container.length;
  return static_cast<int32_t>(liveAllocation(machine, container).length);
}

} // namespace glen::interpreter
