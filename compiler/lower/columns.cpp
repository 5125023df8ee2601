#include "lower/columns.h"

namespace glen::lower {

/// Columns that were a multiple of the page size apart would compete for the same sets of the
/// cache.
ValueId rowsFor(Emitter& emitter, ValueId capacity) {
  constexpr int32_t LeastPadded = 128;
  constexpr int32_t Padding = 8;
  ValueId padded = emitter.plus(capacity, Padding);
  // A sum that wraps is negative, and so is left out too.
  return emitter.select(emitter.compare(Comparison::LessSigned, padded, emitter.i32(LeastPadded)),
                        capacity, padded);
}

ValueId gapIn(Emitter& emitter, ArrayCell array, ScopeListId frozenIn) {
  ir::TypeId element = emitter.types[array.type].element();
  if (!emitter.context.placements.hasColumns(element)) return {};
  ValueId rows = rowsFor(emitter, loadSize(emitter, array, Hidden::Capacity, frozenIn));
  return emitter.binary(BinaryOp::Multiply, emitter.plus(emitter.widenIndex(rows), -1),
                        emitter.i64(emitter.layoutOf(element).alignment));
}

Address withGap(Emitter& emitter, Address address, ValueId gap) {
  if (gap) address.columns = {.gap = gap, .width = emitter.layoutOf(address.type).alignment};
  return address;
}

Address firstElementOf(Emitter& emitter, ArrayCell array) {
  return withGap(emitter, {elementsOf(emitter, array.cell), emitter.types[array.type].element()},
                 gapIn(emitter, array));
}

Address targetOf(Emitter& emitter, RefValue view, ir::TypeId type) {
  Address target{.pointer = view.address, .type = type, .isTyped = true};
  if (emitter.context.placements.hasColumns(type))
    return withGap(emitter, target, emitter.cast(CastKind::Reinterpret, view.guard, I64));
  target.guard = view.guard;
  return target;
}

RefValue viewOf(Emitter& emitter, const Address& place) {
  if (place.columns.gap && emitter.context.placements.hasColumns(place.type))
    return {place.pointer, emitter.cast(CastKind::Reinterpret, place.columns.gap, Pointer)};
  return {place.pointer, place.guard ? place.guard : eternalGuard(emitter)};
}

} // namespace glen::lower
