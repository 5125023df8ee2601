// Optimizations that need to know what Glen knows. None changes what a program can observe.
#pragma once

#include "mono/module.h"

namespace glen::opt {

struct Options {
  /// Each call keeps its frame, and each object its bytes together, for a debugger to show.
  bool keepsSourceForm = false;
};

void optimize(mono::Module& module, Options options = {});

} // namespace glen::opt
