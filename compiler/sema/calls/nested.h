// The functions that sema makes inside another: lambdas, adapters and derived functions.
#pragma once

#include "sema/body/body_checker.h"

namespace glen::sema {

/// Regions are inferred for a nested function, so its signature loses its annotations.
ir::Function makeNested(BodyChecker& enclosing, ir::FunctionKind kind, syntax::Name name,
                        ir::Signature signature);
/// All that decides the body of a generated function whose calls are seen from `file`.
Context::GeneratedKey keyOf(const ir::Function& function, FileId file);

} // namespace glen::sema
