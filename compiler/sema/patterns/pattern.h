// Checked patterns.
#pragma once

#include "sema/tree/expr.h"

namespace glen::sema {

struct Pattern {
  enum class Kind : uint8_t {
    /// Matches anything, and gives it to `variable` or stores it in the place `expr`, if either.
    Any,
    /// Matches what equals `expr`, which is a literal or a `const`.
    Constant,
    /// Matches the integers from `expr` up to `end`.
    Range,
    /// Matches `variant` of an enum, or any struct, tuple or array, and then `parts`.
    Parts,
    /// Matches an interface value whose struct is that of `instance`, and then the one pattern in
    /// `parts`.
    Instance,
    /// Matches if any of `parts` does.
    Alternatives,
  };

  Kind kind = Kind::Any;
  Location location;
  /// The type of the value as this pattern gets it: an owner, or a borrow.
  TypeId type;
  TypeId instance;
  uint32_t variant = 0;
  Variable* variable = nullptr;
  Expr* expr = nullptr;
  Expr* end = nullptr;
  bool includesEnd = false;
  ArrayRef<Pattern*> parts;
};

/// Patterns, as the user would write them, for some of the values that none of `patterns` match.
std::vector<std::string> findUnmatched(Context& context, ArrayRef<Pattern*> patterns);

} // namespace glen::sema
