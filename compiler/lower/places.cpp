#include "lower/places.h"

#include "lower/columns.h"
#include "lower/heap.h"

namespace glen::lower {
namespace {

using ir::LocalId;
using ir::Projection;
using ir::TypeId;
using ir::TypeKind;

/// A checked index is not negative, so it widens the cheaper way whatever its type.
ValueId checkedIndexOf(BodyEmitter& emitter, const Projection& element) {
  const ir::Type& type = emitter.types[emitter.locals.typeOf(element.position())];
  bool hasClearSign = type.bits() == 32 || type.isSigned();
  return emitter.cast(hasClearSign ? CastKind::ExtendNotNegative : CastKind::ZeroExtend,
                      emitter.locals.scalarOf(element.position()), I64);
}

/// The first element of anything that converts to a span, with its guard.
RefValue startOf(BodyEmitter& emitter, LocalId container) {
  TypeId type = emitter.locals.typeOf(container);
  Value value = emitter.locals.valueOf(container);
  if (emitter.types[type].isSpan() || emitter.types[type].isRef())
    return emitter.context.representations.startOf(value, type);
  if (type == ir::StrType) {
    StrValue text = StrValue::of(value);
    return {elementAt(emitter, elementsOf(emitter, text.buffer), ir::ByteType,
                      emitter.widenIndex(text.offset)),
            referenceTo(emitter, text.buffer)};
  }
  if (emitter.types.is(type, TypeKind::SharedArray))
    return {elementsOf(emitter, value.front()), referenceTo(emitter, value.front())};
  ArrayCell array{emitter.locals.cellBehind(container), emitter.types.unborrowed(type)};
  ValueId gap = gapIn(emitter, array, emitter.frozen.of(container));
  return {elementsOf(emitter, array.cell), gap ? emitter.cast(CastKind::Reinterpret, gap, Pointer)
                                               : arrayGuard(emitter, value.front(), array.type)};
}

/// The first step of a place, which goes through the pointer, view or array in `base`.
Address addressBehind(BodyEmitter& emitter, LocalId base, const Projection& first) {
  ir::Types& types = emitter.types;
  Locals& locals = emitter.locals;
  TypeId type = locals.typeOf(base);
  TypeId target = types.project(type, first);
  if (types.is(type, TypeKind::Pointer)) {
    bool isSigned = types[locals.typeOf(first.position())].isSigned();
    ValueId index = emitter.resize(locals.scalarOf(first.position()), I64, isSigned);
    return {elementAt(emitter, locals.scalarOf(base), target, index, /*isInBounds=*/false), target};
  }
  if (emitter.context.placements.isValue(type)) return {locals.slotOf(base), type};
  Address address{.type = target, .isTyped = true};
  if (first.kind == Projection::Kind::Element) {
    RefValue start = startOf(emitter, base);
    start.address = elementAt(emitter, start.address, target, checkedIndexOf(emitter, first));
    address = targetOf(emitter, start, target);
    if (types.pointsToObject(type)) address.container.type = types.unborrowed(type);
  } else if (types[type].isRef()) {
    address = targetOf(emitter, RefValue::of(locals.valueOf(base)), target);
  } else {
    address.pointer = locals.cellBehind(base);
    // No view outlasts an object whose references are not checked.
    if (emitter.context.placements.isChecked(target)) address.guard = locals.scalarOf(base);
    if (emitter.context.layouts.isReferenceIntoColumns(type))
      address = withGap(emitter, address, locals.valueOf(base).back());
  }
  address.frozenIn = emitter.frozen.of(base);
  return address;
}

/// Whether `place` is a part of the original of an indirect snapshot.
bool passesIndirectSnapshot(BodyEmitter& emitter, const ir::Place& place) {
  TypeId type = emitter.locals.typeOf(place.base);
  for (const Projection& projection : place.projections) {
    if (emitter.context.layouts.isIndirectSnapshot(type)) return true;
    type = emitter.types.project(type, projection);
  }
  return false;
}

} // namespace

Address addressOf(BodyEmitter& emitter, const ir::Place& place) {
  ArrayRef<Projection> projections = place.projections;
  Address address{emitter.locals.slotOf(place.base), emitter.locals.typeOf(place.base)};
  if (emitter.types.isIndirect(place, emitter.body))
    address = addressBehind(emitter, place.base, projections.consume_front());
  for (const Projection& projection : projections) {
    if (projection.kind == Projection::Kind::Field) {
      address = fieldOf(emitter, address, projection.index, projection.variant);
      continue;
    }
    address.type = emitter.types.project(address.type, projection);
    address.pointer =
        elementAt(emitter, address.pointer, address.type, checkedIndexOf(emitter, projection));
    // An index may be any in its array, so this is no longer one fixed part of an object.
    address.container = {};
  }
  return address;
}

Value read(BodyEmitter& emitter, const ir::Place& place) {
  if (place.isLocal() && !emitter.locals.slotOf(place.base))
    return emitter.locals.valueOf(place.base);
  Address address = addressOf(emitter, place);
  bool staysAsItIs =
      !emitter.locals.isModified(place.base) && !emitter.types.isIndirect(place, emitter.body);
  return staysAsItIs ? peek(emitter, address) : load(emitter, address);
}

Value borrow(BodyEmitter& emitter, const ir::Place& place) {
  if (!emitter.context.placements.holdsValueObject(emitter.types.typeOf(place, emitter.body)) &&
      !passesIndirectSnapshot(emitter, place))
    return read(emitter, place);
  return borrow(emitter, addressOf(emitter, place));
}

ValueId lengthOf(BodyEmitter& emitter, LocalId container) {
  ir::Types& types = emitter.types;
  TypeId type = emitter.locals.typeOf(container);
  if (type == ir::StrType) return StrValue::of(emitter.locals.valueOf(container)).length;
  if (types[type].isSpan()) return SpanValue::of(emitter.locals.valueOf(container)).length;
  if (types[type].isRef()) {
    TypeId array = emitter.context.layouts.shapeOf(types[type].element());
    return emitter.i32(types[types[array].arguments[1]].payload);
  }
  return loadSize(emitter, {emitter.locals.cellBehind(container), types.unborrowed(type)},
                  Hidden::Length, emitter.frozen.of(container));
}

SpanValue spanOf(BodyEmitter& emitter, LocalId container) {
  RefValue start = startOf(emitter, container);
  return {start.address, start.guard, lengthOf(emitter, container)};
}

} // namespace glen::lower
