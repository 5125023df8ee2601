// The values of literals.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// Appends the scalars of `constant` to `value`.
void appendConstant(Machine& machine, const ir::Constant& constant, const Shape& shape,
                    Value& value);

} // namespace glen::interpreter
