// Generated code's side of the heap that runtime/abi.h describes: cells, generations and guards.
#pragma once

#include "lower/memory.h"

namespace glen::lower {

/// The cell of an owner, a reference or a shared value. With the type of the object, its fields
/// become known to be readable too. A reference to an object that is a value gives its address.
ValueId cellOf(Emitter& emitter, ValueId reference, ir::TypeId object = {});
/// A reference to what is in the cell now, which is an `object` if that is given.
ValueId referenceTo(Emitter& emitter, ValueId cell, ir::TypeId object = {});

ValueId loadHidden(Emitter& emitter, ValueId cell, Hidden field, ScopeListId frozenIn = {});
void storeHidden(Emitter& emitter, ValueId cell, Hidden field, ValueId value);

/// The cell of an array, a string's buffer or a `#[]T`, with the type that it is.
struct ArrayCell {
  ValueId cell;
  ir::TypeId type;
};

/// `field` is the length or the capacity.
ValueId loadSize(Emitter& emitter, ArrayCell array, Hidden field, ScopeListId frozenIn = {});
void storeSize(Emitter& emitter, ArrayCell array, Hidden field, ValueId value);

/// The first element in an array's cell.
ValueId elementsOf(Emitter& emitter, ValueId cell);
/// The fields of the object in a cell.
Address contentsOf(ValueId cell, ir::TypeId type);
/// The struct in the cell of a shared interface value.
Address boxedIn(Emitter& emitter, ValueId cell, ir::TypeId type);

/// Runs `emitCase(position)` for whichever of `structs` the cell holds, as `Builder::choose` does.
void forInstance(Emitter& emitter, ValueId cell, ArrayRef<ir::TypeId> structs,
                 llvm::function_ref<void(size_t)> emitCase);

/// Each gives a cell whose header is set.
ValueId allocateObject(Emitter& emitter, ir::TypeId type);
ValueId allocateBox(Emitter& emitter, ir::TypeId type);
/// Makes `freeCell` pass over an array whose type is among the module's `framedArrays`.
void markAsInFrame(Emitter& emitter, ArrayCell array);
/// Gives the cell that has the elements afterwards, or null if nothing was done.
ValueId regrowArray(Emitter& emitter, ArrayCell array, ValueId capacity);
/// With `-g`, records where the cell's present contents die. `freeCell` does so itself.
void noteDrop(Emitter& emitter, ValueId cell, ValueId site);
void freeCell(Emitter& emitter, ValueId cell, ir::TypeId type, ValueId site);

/// The array that all empty collections share. It is never freed.
ValueId noElements(Emitter& emitter);
/// Runs `emitFree` for an owner of `type`, unless it is `noElements`.
void unlessNoElements(Emitter& emitter, ValueId owner, ir::TypeId type,
                      llvm::function_ref<void()> emitFree);

/// The guard of views that are never stale.
inline ValueId eternalGuard(Emitter& emitter) { return emitter.zero(Pointer); }
/// The guard of a view of an array's elements, which also goes stale when they are popped.
ValueId arrayGuard(Emitter& emitter, ValueId reference, ir::TypeId array);
/// Runs `emitUse` on the cell of the array that a view's guard leads to, if there still is one.
void forGuardedArray(Emitter& emitter, ValueId guard,
                     llvm::function_ref<void(ValueId cell)> emitUse);
/// The same for a guard that is not an array's, and so is an object's or a shared value's.
void forOtherGuardedCell(Emitter& emitter, ValueId guard,
                         llvm::function_ref<void(ValueId cell)> emitUse);
/// `value` is a reference, a weak one or a view.
ValueId isLive(Emitter& emitter, const Value& value, ir::TypeId type, ScopeListId frozenIn);
void trapIfStale(Emitter& emitter, const Value& value, ir::TypeId type, ScopeListId frozenIn,
                 ValueId site);

} // namespace glen::lower
