// Arrays in columns. Each element is cut into words as wide as its alignment, and each column has
// one of those words for all the elements. With words of 8 bytes, and room for 3 elements:
//
//     a.0 b.0 c.0  a.1 b.1 c.1  a.2 b.2 c.2        the *gap* between two words of `b` is 16 bytes
//
// Such an object is known by the address of its first word and by its gap, which is zero where it
// lies whole, as on the stack. A reference has the gap as a second leaf. A view has it in place of
// its guard, which it does not need, since the array is not checked.
#pragma once

#include "lower/heap.h"

namespace glen::lower {

/// The number of elements to allocate for an array that has room for `capacity`. Both are `I32`s.
ValueId rowsFor(Emitter& emitter, ValueId capacity);
/// That of an array's elements, as an `I64`. Absent if they are not in columns.
ValueId gapIn(Emitter& emitter, ArrayCell array, ScopeListId frozenIn = {});

/// Tells `address`, which is that of a whole value, its gap. That may be absent.
Address withGap(Emitter& emitter, Address address, ValueId gap);
/// The place of the first element of an array.
Address firstElementOf(Emitter& emitter, ArrayCell array);
/// The place that a `ref` points to, or at which a span starts.
Address targetOf(Emitter& emitter, RefValue view, ir::TypeId type);
/// A `ref` to a place.
RefValue viewOf(Emitter& emitter, const Address& place);

} // namespace glen::lower
