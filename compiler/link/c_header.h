#pragma once

#include "mono/module.h"

namespace glen::link {

/// A C header for the module's exported functions. Throws a `Refusal` if its types have no end.
std::string writeHeader(mono::Module& module);

} // namespace glen::link
