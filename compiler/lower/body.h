#pragma once

#include "lower/context.h"

namespace glen::lower {

/// Lowers the instructions of an instance that has a body.
void defineBody(Context& context, const mono::Instance& instance, FunctionId id);

} // namespace glen::lower
