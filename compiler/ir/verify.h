#pragma once

#include "ir/types.h"

namespace glen::ir {

/// Checks the shape, the types and the ownership of a function's body, which must have its drops,
/// and describes the first fault in it. `signatureOf` gives a callee's signature in the function's
/// own terms.
std::optional<std::string> verify(Types& types, const Function& function,
                                  llvm::function_ref<Signature(const Callee&)> signatureOf);

/// The parts of `verify` that follow its check of the shape. Each gives a fault, or null.
const char* verifyTypes(Types& types, const Function& function, const Instruction& instruction,
                        llvm::function_ref<Signature(const Callee&)> signatureOf);
std::optional<std::string> verifyOwnership(Types& types, const Function& function);

} // namespace glen::ir
