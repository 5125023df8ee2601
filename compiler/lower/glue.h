// Glue: work on a whole value that has a generated function of its own for each type.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

/// Counts one more copy of each shared value that `value` has in place.
void retain(Emitter& emitter, const Value& value, ir::TypeId type);
void drop(Emitter& emitter, const Value& value, ir::TypeId type, ValueId site);
/// Stops the counting of every shared value that `value` leads to, for good.
void makeConstant(Emitter& emitter, const Value& value, ir::TypeId type);
/// As `trapIfStale`. Unoptimized code has a check at every use, and is much smaller with a call.
void callCheck(Emitter& emitter, const Value& value, ir::TypeId type, ValueId site);

} // namespace glen::lower
