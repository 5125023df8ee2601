// The operations of stdlib/core/builtins.glen.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

Value callBuiltin(Machine& machine, const mono::Instance& builtin, ArrayRef<Value> arguments);

} // namespace glen::interpreter
