// A small object's cell comes from a free list, and goes back to it, without the runtime. Each step
// is a call until the backend has moved what it can to the stack, and is inlined after that.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

/// Gives a cell of `size` bytes, of which only the generation is set.
ValueId takeCell(Emitter& emitter, uint64_t size);
void returnCell(Emitter& emitter, ValueId cell, uint64_t size);

} // namespace glen::lower
