// The mark on an array that a parallel loop is writing. mono/loans.cpp says where it is tested.
#pragma once

#include "lower/memory.h"

namespace glen::lower {

/// Marks the array that a span of `element` shows, and gives whether it did. It does not if the
/// elements lie anywhere else, or are only parts of the array's own.
ValueId lendArray(Emitter& emitter, ValueId guard, ir::TypeId element);
/// Takes away the mark that `lendArray` made.
void returnArray(Emitter& emitter, ValueId guard);

void trapIfLent(Emitter& emitter, ValueId cell, ValueId site);
/// Traps if the value at `address` holds a view of a marked array, or a `ref` to such a value.
void trapIfShowsLent(Emitter& emitter, const Address& address, ValueId site);
/// With a `step` of 1, keeps alive the shared values that such views show. With -1, lets them go,
/// and traps if nothing else has kept one.
void holdShown(Emitter& emitter, const Address& address, ValueId step, ValueId site);

} // namespace glen::lower
