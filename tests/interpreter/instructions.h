// The meaning of each instruction, as compiler/ir/ops.def states it.
#pragma once

#include "tests/interpreter/frame.h"

namespace glen::interpreter {

/// Runs the frame's function from its entry to a `Return`, and gives the result.
Value runBody(Frame& frame);

} // namespace glen::interpreter
