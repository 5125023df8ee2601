#pragma once

#include "lower/context.h"

namespace glen::lower {

/// Defines a virtual function. The whole program is known, so that is a choice among direct calls,
/// which can be inlined.
void defineDispatch(Context& context, const mono::Instance& method, FunctionId id);

} // namespace glen::lower
