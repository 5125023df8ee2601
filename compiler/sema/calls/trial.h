#pragma once

#include "sema/tree/expr.h"

namespace glen::sema {

/// To meet a candidate's bounds writes adapters, and checks the bodies of lambdas with the types
/// that the bounds give them. A trial notes the state before that, so that it can all be undone.
class Trial {
public:
  explicit Trial(Unit& unit);

  bool hasErrors() const { return unit_.context.diagnostics.count() > errors_; }
  /// False if a constant has been found to be broken, since that is reported only once.
  bool canUndo() const;
  void undo();

private:
  Unit& unit_;
  size_t errors_;
  size_t occurrences_;
  unsigned brokenConsts_;
  size_t lambdas_;
  size_t checkedLambdas_;
  size_t bodies_;
  size_t generatedKeys_;
  bool wasPoisoned_;
};

} // namespace glen::sema
