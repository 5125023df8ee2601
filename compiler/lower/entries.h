// What must happen first when C calls Glen.
#pragma once

#include "lower/context.h"

namespace glen::lower {

/// The functions that C may call only by way of `glen_enter`: those that can come to use a computed
/// constant or, in a library, the state of the runtime. The others cost C no more than a C function
/// would. Every body that they reach must have been lowered.
DenseSet<FunctionId> findFunctionsNeedingEntry(const Context& context);

} // namespace glen::lower
