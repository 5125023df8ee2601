// Checks moves and view escapes on generic code, and inserts the drops.
#pragma once

#include "ir/program.h"
#include "support/diagnostics.h"

namespace glen::ownership {

class Reachability;

/// Runs the steps below on every body.
void check(ir::Program& program, Diagnostics& diagnostics);

/// Reports uses after a move and linear values that are left, and replaces each `End` with a `Drop`
/// where there is still something to drop.
void insertDrops(ir::Program& program, ir::FunctionId function, Diagnostics& diagnostics);

/// Reports views that could outlive their memory. The function must have its drops.
void checkEscapes(ir::Program& program, const ir::Function& function, Diagnostics& diagnostics);

/// Warns of the uses of references that are sure to trap. The function must have its drops.
void warnOfStaleReferences(ir::Program& program, const ir::Function& function,
                           Reachability& reachability, Diagnostics& diagnostics);

} // namespace glen::ownership
