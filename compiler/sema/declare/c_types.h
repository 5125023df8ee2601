// Which types cross to C.
#pragma once

#include "ir/types.h"
#include "support/diagnostics.h"

namespace glen::sema {

/// The error for a parameter or a result of `type` in a C function, if it cannot be one.
std::optional<Diagnostic> checkCType(ir::Types& types, ir::TypeId type, Location location);

/// Whether C could reach memory through a value of `type`.
bool holdsAddress(ir::Types& types, ir::TypeId type);

} // namespace glen::sema
