// Makes owned arrays, on the heap or in a frame.
#pragma once

#include "lower/heap.h"

namespace glen::lower {

/// Gives the owner of an empty array. `capacity` is not negative.
ValueId allocateArray(Emitter& emitter, ir::TypeId type, ValueId capacity);

/// A slot for a short array, with its header.
ValueId frameRoom(Emitter& emitter);
/// As `allocateArray`, but an array that fits lies in `room`. Its type is not checked.
ValueId placeInRoom(Emitter& emitter, ir::TypeId type, ValueId capacity, ValueId room,
                    bool takesAll);

} // namespace glen::lower
