#pragma once

#include "backend/emit/module_translator.h"

namespace glen::backend {

/// Gives `function` the body of `lowered`, instruction by instruction.
void translateBody(ModuleTranslator& module, const lower::Function& lowered,
                   llvm::Function& function);

} // namespace glen::backend
