// What `--explain-layout` prints, and the editor shows: what became of each kind of object, and
// why.
#pragma once

#include "mono/module.h"

namespace glen::opt {

/// Completes a sentence that starts with the type's name. The module must have been optimized.
std::string describePlacement(const mono::Module& module, const Sources& sources,
                              ir::TypeId object);

/// Prints a line for each struct that the user declares, and each place where the user makes one.
void printLayoutReport(const mono::Module& module, const Sources& sources, llvm::raw_ostream& out);

} // namespace glen::opt
