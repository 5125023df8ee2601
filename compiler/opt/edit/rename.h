#pragma once

#include "ir/body.h"

namespace glen::opt {

/// The instruction with `newName(id)` in place of each local that it names. `arena` gets its lists.
ir::Instruction renamed(Arena& arena, ir::Instruction instruction,
                        llvm::function_ref<ir::LocalId(ir::LocalId)> newName);

} // namespace glen::opt
