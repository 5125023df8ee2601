// Severing: what makes a value safe to hand to another thread.
#pragma once

#include "lower/memory.h"

namespace glen::lower {

/// Cuts every tie between the sendable value at `address` and the rest of its thread. Its objects
/// get new generations, so that references to them go stale, and it gets counted values of its own.
/// Nothing outside an isolate points into it, so the objects in one keep their generations, and the
/// references among them stay good. Traps if an isolate is open.
void sever(Emitter& emitter, const Address& address, ValueId site);

} // namespace glen::lower
