#pragma once

#include "ir/types.h"

namespace glen::ir {

/// Checks the shape and the types of a function's body, and describes the first fault in it.
/// `signatureOf` gives a callee's signature in the function's own terms.
std::optional<std::string> verify(Types& types, const Function& function,
                                  llvm::function_ref<Signature(const Callee&)> signatureOf);

} // namespace glen::ir
