// Inlining of our own IR, for the passes that must see a callee's code in its caller. All other
// inlining is LLVM's.
#pragma once

#include "mono/module.h"
#include "opt/edit/body_index.h"

namespace glen::opt {

/// Whether `callee`'s code means the same in the body of one of the user's functions.
bool canInline(const mono::Module& module, const mono::Instance& callee);

/// Replaces the call at `at` with the body of `callee`. The call's result keeps its local.
void inlineCall(mono::Module& module, ir::Body& body, Position at, const mono::Instance& callee);

} // namespace glen::opt
