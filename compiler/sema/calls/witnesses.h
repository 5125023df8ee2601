// Meets bounds. A bound is met if a function with its signature can make the call, so sema writes
// that function, the adapter, and every later stage checks it like any other.
#pragma once

#include "sema/body/body_checker.h"

namespace glen::sema {

/// Gives the candidate its witnesses, and the type arguments that only the results of bounds
/// supply. This may check the bodies of lambdas; a `Trial` can undo that.
std::optional<Diagnostic> meetBounds(BodyChecker& caller, const Call& call, Candidate& candidate);

} // namespace glen::sema
