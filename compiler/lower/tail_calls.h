#pragma once

#include "ir/body.h"

namespace glen::lower {

/// Whether the function does nothing after `call` but hand its result on and return it. `rest` is
/// what follows the call in its block.
bool isTailCall(const ir::Body& body, const ir::Instruction& call, ArrayRef<ir::Instruction> rest);

} // namespace glen::lower
