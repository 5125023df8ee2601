// Runs lld in this process, from memory to memory.
#pragma once

#include "link/link.h"

namespace glen::link {

/// Links `objects`, which come before any inputs among the `arguments`.
Outcome runLld(ArrayRef<ObjectFile> objects, ArrayRef<std::string> arguments);

} // namespace glen::link
