#pragma once

#include "ir/program.h"
#include "support/diagnostics.h"

namespace glen::ownership {

/// Reports what the lambdas that `function` makes may not hold, and says whether all is well.
bool checkCaptures(ir::Program& program, const ir::Function& function, Diagnostics& diagnostics);

} // namespace glen::ownership
