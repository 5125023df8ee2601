// The `==`, `<`, `hash` and `str` that inline types get from their parts.
#pragma once

#include "sema/body/body_checker.h"

namespace glen::sema {

/// Whether the call has the name and the arity of a function that `#!Derive` can give.
bool namesDerivableFunction(const Call& call);

/// The type for which the call's function could be generated, if any.
TypeId derivableType(const ir::Types& types, const Call& call);
/// Generates that function, unless it exists, and calls it.
Resolution callDerived(BodyChecker& caller, const Call& call, TypeId type);

} // namespace glen::sema
