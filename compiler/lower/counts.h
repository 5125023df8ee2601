// The counts of shared values.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

void addCopy(Emitter& emitter, ValueId cell);
/// Runs `emitFree` if that was the last copy.
void removeCopy(Emitter& emitter, ValueId cell, llvm::function_ref<void()> emitFree);

} // namespace glen::lower
