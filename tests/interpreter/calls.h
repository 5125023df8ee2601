// Calls of every kind of function.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// Whether the signature that the caller sees is pure, though that of the target may not be.
enum class Purity : uint8_t { AsDeclared, Pure };

/// The callee takes over the arguments that cannot be copied, and is lent the rest.
/// `machine.site` is the position of the call, before and after.
Value call(Machine& machine, ir::FunctionId id, ArrayRef<Value> arguments,
           Purity purity = Purity::AsDeclared);

// Pointers to C functions, of which only those to Glen functions can be called.
Pointer addressOfFunction(Machine& machine, ir::FunctionId id);
Value callPointer(Machine& machine, Pointer function, ArrayRef<Value> arguments);

} // namespace glen::interpreter
