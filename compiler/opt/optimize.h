// Optimizations that need to know what Glen knows. None changes when anything is freed.
#pragma once

#include "mono/module.h"

namespace glen::opt {

void optimize(mono::Module& module);

} // namespace glen::opt
