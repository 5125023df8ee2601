#pragma once

#include "lower/module.h"

namespace glen::lower {

/// Fills in each function's `isRecursive` and `writes`. A backend that sees only part of the
/// program could not, and then what it did to a function would depend on that part.
void addWholeProgramFacts(Module& module);

} // namespace glen::lower
