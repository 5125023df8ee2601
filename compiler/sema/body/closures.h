// Function values. Each conversion of a callable declares a struct, the *closure*, which implements
// the wanted interface. So later stages see only an object, an upcast and a virtual call.
//
// A lambda that is written in place and kept becomes the override itself, and what it names becomes
// the closure's fields. Any other callable is the one field, and the override calls it.
#pragma once

#include "sema/body/body_checker.h"

namespace glen::sema {

struct ClosureTarget {
  /// It has one function.
  TypeId interface;
  /// It is a function type whose result the callable decides.
  bool infersResult = false;
  /// The closure is only borrowed, for one call.
  bool isLent = false;
};

/// Gives an owner of the interface. This checks the lambda's body; a `Trial` can undo that.
Resolution makeClosure(BodyChecker& maker, Expr* callable, const ClosureTarget& target);

/// What a closure sets moves into it, as an owner does: a copy would leave two states with one
/// name. That is known only once every lambda of the unit has been checked.
void moveWhatClosuresSet(Unit& unit);

} // namespace glen::sema
