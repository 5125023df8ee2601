// Evaluates integer constants from their syntax. It needs no function to be declared, so it serves
// the sizes in types, and it gives a `const` its value wherever it can: a constant has only one.
#pragma once

#include "sema/context.h"

namespace glen::sema {

/// `expected` is the type that literals take where nothing else gives them one. Gives nothing
/// unless `node` is made of integer literals, such constants, conversions of them and built-in
/// arithmetic, and is well typed.
std::optional<TypedInteger> evaluate(Context& context, Node node, FileId file, TypeId expected);
/// One whose error has been reported has the type `ErrorType`.
std::optional<TypedInteger> evaluate(Context& context, Const& constant);

} // namespace glen::sema
