// Turns a checked pattern into a test, which changes nothing, and the statements that bind it.
#pragma once

#include "sema/body/body_checker.h"
#include "sema/patterns/pattern.h"

namespace glen::sema {

class Matcher : ExprBuilder {
public:
  explicit Matcher(BodyChecker& body) : ExprBuilder(body.unit()), body_(body) {}

  /// Null for a pattern that matches everything.
  Expr* test(const Pattern& pattern, Expr* place);
  void bind(const Pattern& pattern, Subject subject, CopyOrigin origin, Exprs& statements);
  Expr* consumeOthers(Subject subject, ArrayRef<Pattern*> failed);

private:
  struct Bindings {
    CopyOrigin origin;
    Symbol matchedField;
    Exprs& statements;
    /// A store may change the subject, so these wait until every part has been read.
    Exprs stores;
  };

  void bindParts(const Pattern& pattern, Subject subject, Bindings& bindings);

  BodyChecker& body_;
};

} // namespace glen::sema
