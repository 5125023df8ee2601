// The memory of `stackalloc`. It is on the stack unless it is large.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

struct Scratch {
  SpanValue span;
  /// These two are absent for memory that is part of the frame, and so is never given back.
  ValueId savedStack;
  ValueId isOnHeap;
};

/// Gives `count` zeroed elements, and traps if that is negative.
Scratch allocateScratch(Emitter& emitter, ir::TypeId element, ValueId count, ValueId site);
void freeScratch(Emitter& emitter, const Scratch& scratch);

} // namespace glen::lower
