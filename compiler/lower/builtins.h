// The operations of stdlib/core/builtins.glen.
#pragma once

#include "lower/body_emitter.h"

namespace glen::lower {

Value callBuiltin(BodyEmitter& emitter, const ir::Instruction& call);

} // namespace glen::lower
