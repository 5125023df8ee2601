// The functions that take a small object's cell from its free list, and that put it back.
#pragma once

#include "codegen/module_emitter.h"

namespace glen::codegen {

/// Takes nothing, and gives a cell of `size` bytes.
llvm::Function* allocatorOf(ModuleEmitter& module, uint64_t size);
/// Takes a cell of `size` bytes.
llvm::Function* deallocatorOf(ModuleEmitter& module, uint64_t size);

} // namespace glen::codegen
