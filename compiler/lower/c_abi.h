// Calls to and from C, under the System V ABI.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

FunctionId declareExtern(Context& context, const mono::Instance& instance);
Value callExtern(Emitter& emitter, ir::FunctionId id, ArrayRef<Value> arguments);
/// Adds the C function that stands for an exported one. entries.h explains `needsEntry`.
void addExport(Context& context, ir::FunctionId id, bool needsEntry);
/// The C function whose address stands for `id`. `defineCallbacks` gives it its body.
FunctionId callbackOf(Context& context, ir::FunctionId id);
void defineCallbacks(Context& context, llvm::function_ref<bool(FunctionId)> needsEntry);

} // namespace glen::lower
