#pragma once

#include "ir/program.h"

namespace glen::regions {

/// Whether an override that takes the struct as read-only may call this bound of the struct's. The
/// struct may be frozen then, and so may all that the bound's function could write.
bool isCalledWhenReadOnly(const ir::Program& program, ir::NominalId type, ir::BoundId bound);

} // namespace glen::regions
