#pragma once

#include "ir/program.h"

namespace glen::regions {

/// Whether some override of the struct `type` may call a bound that is not pure, where its caller
/// need not grant a write to the object. A virtual call cannot see what meets the struct's bounds,
/// so that must then be checked as pure where the struct is made.
bool callsBoundWhenReadOnly(const ir::Program& program, ir::NominalId type);

} // namespace glen::regions
