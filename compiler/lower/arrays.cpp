#include "lower/arrays.h"

#include "lower/columns.h"
#include "lower/runtime_calls.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

/// For the elements.
constexpr uint64_t RoomBytes = 256;

} // namespace

ValueId allocateArray(Emitter& emitter, ir::TypeId type, ValueId capacity) {
  ir::TypeId element = emitter.types[type].element();
  const Layout& layout = emitter.layoutOf(element);
  ValueId rows =
      emitter.context.placements.hasColumns(element) ? rowsFor(emitter, capacity) : capacity;
  ValueId size = emitter.i32(layout.size);
  ValueId cell = layout.alignment > abi::CellAlignment
                     ? callRuntime(emitter, Runtime::AllocateAlignedArray,
                                   {rows, size, emitter.i32(layout.alignment)})
                     : callRuntime(emitter, Runtime::AllocateArray, {rows, size});
  ValueId owner = referenceTo(emitter, cell, type);
  // The runtime has set these, but the optimizer cannot see that.
  ArrayCell array{cellOf(emitter, owner, type), type};
  storeSize(emitter, array, Hidden::Length, emitter.i32(0));
  storeSize(emitter, array, Hidden::Capacity, capacity);
  return owner;
}

ValueId frameRoom(Emitter& emitter) {
  return emitter.slot(sizeof(abi::ArrayHeader) + RoomBytes, abi::CellAlignment, Void);
}

ValueId placeInRoom(Emitter& emitter, ir::TypeId type, ValueId capacity, ValueId room,
                    bool takesAll) {
  const Layout& layout = emitter.layoutOf(emitter.types[type].element());
  if (layout.alignment > abi::CellAlignment) return allocateArray(emitter, type, capacity);
  ValueId most = emitter.i32(RoomBytes / std::max<uint64_t>(layout.size, 1));
  ValueId made = emitter.slot(Pointer.bytes(), Pointer.bytes(), Pointer);
  emitter.storeScalar(room, made);
  markAsInFrame(emitter, {room, type});
  ValueId isTooLong = emitter.compare(Comparison::LessUnsigned, most, capacity);
  emitter.when(isTooLong,
               [&] { emitter.storeScalar(allocateArray(emitter, type, capacity), made); });
  ArrayCell array{emitter.loadScalar(Pointer, made), type};
  storeSize(emitter, array, Hidden::Length, emitter.i32(0));
  storeSize(emitter, array, Hidden::Capacity,
            takesAll ? emitter.select(isTooLong, capacity, most) : capacity);
  return array.cell;
}

} // namespace glen::lower
