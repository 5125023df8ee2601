// The operators and conversions that need no declaration.
#pragma once

#include "sema/body/body_checker.h"

namespace glen::sema {

/// These two give null unless the call is one of theirs.
Expr* tryBuiltinOperator(BodyChecker& checker, const Call& call);
Expr* tryConversion(BodyChecker& checker, const Call& call);
/// `===`.
Resolution resolveIdentity(BodyChecker& checker, const Call& call);
/// `<=>` from `<`.
Resolution resolveComparison(BodyChecker& checker, const Call& call);
/// `!=` from `==`, and `>`, `<=` and `>=` from `<`.
Resolution resolveByOtherOperator(BodyChecker& checker, const Call& call);

} // namespace glen::sema
