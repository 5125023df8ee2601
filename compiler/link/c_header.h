#pragma once

#include "mono/module.h"

namespace glen::link {

/// A C header for the module's exported functions.
std::string writeHeader(mono::Module& module);

} // namespace glen::link
