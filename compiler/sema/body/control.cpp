// Blocks and statements.
#include "sema/body/body_checker.h"
#include "support/internal_error.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {

Expr* BodyChecker::checkBlock(Node node, TypeId expected) {
  NameScope scope(*this);
  bool isValued = node.has(NodeFlag::Valued);
  Exprs statements;
  for (size_t index : llvm::seq(node.size() - (isValued ? 1 : 0)))
    statements.push_back(checkStatement(node[index]));
  auto* exit = llvm::find_if(statements, [](Expr* expr) { return expr->type == ir::NeverType; });
  size_t unreached = exit - statements.begin() + 1;
  if (unreached < node.size() && !context_.program.isLibrary(function_)) {
    context_.diagnostics
        .warn(ErrorKind::UnusedStatement, node[unreached].location(), "this is never reached")
        .note(node[unreached - 1].location(), "nothing comes after this");
  }
  // A `return` among those statements may have decided a lambda's result.
  if (!expected && body_.lambda && node == body_.lambda->syntax[0]) expected = resultType_;
  return block(statements,
               isValued ? checkResult(node.last(), expected) : nothing(node.location()));
}

Expr* BodyChecker::checkStatement(Node node) {
  WorkingOn working(node.location());
  if (!node.is(NodeKind::Lambda)) return discard(check(node, ir::VoidType));
  return discard(failed(ErrorKind::SyntaxForeign, node.location(),
                        "this makes a lambda, and never calls it",
                        "a bare `{ }` is a lambda; for a block, write `block { }`"));
}

/// Whether to discard `expr` would hide a failure. The old value that `set` yields need not be
/// used.
bool BodyChecker::mustBeUsed(const Expr* expr) const {
  while (expr->kind == ExprKind::Sequence) expr = expr->operands.back();
  const ir::Nominal* nominal = types_.nominalOf(types_.unborrowed(expr->type));
  return expr->kind != ExprKind::Store && nominal && nominal->mustBeUsed;
}

Expr* BodyChecker::discard(Expr* expr) {
  bool isResult = types_[types_.unborrowed(expr->type)].nominal() == context_.library.result;
  if (mustBeUsed(expr) && !isResult) {
    fail(ErrorKind::TypeUnusedResult, expr->location,
         format("this {0} is not used, so it would be waited for at once", quoted(expr->type)))
        .help("keep it in a local and `join` it later, or let it run on: `(spawn ..).detach();`");
  } else if (mustBeUsed(expr)) {
    fail(ErrorKind::TypeUnusedResult, expr->location,
         format("this {0} is not used, so a failure would go unseen", quoted(expr->type)))
        .help("handle it with `?`, `expect(..)` or `match`; or discard it on purpose: `_ = ..;`");
  }
  return discardOnPurpose(expr);
}

Expr* BodyChecker::discardOnPurpose(Expr* expr) {
  bool hasNoValue = expr->type == ir::VoidType || expr->type == ir::NeverType;
  if (hasNoValue && !expr->isPlace()) return expr;
  // The place that a call returns is not read unless something uses it.
  bool isReturnedPlace = expr->kind == ExprKind::Deref && expr->operand()->is(ir::Op::Call);
  return sequence(isReturnedPlace ? expr->operand() : toValue(expr), nothing(expr->location));
}

/// Checks the value of a block or branch. A view is made here, while its place is still known.
Expr* BodyChecker::checkResult(Node node, TypeId expected) {
  if (expected == ir::VoidType) return checkStatement(node);
  Expr* expr = check(node, expected);
  if (expected && types_[expected].isSpan() &&
      (expr->isPlace() || expr->isExplicitBorrow || expr->is(ir::Op::Constant))) {
    if (Expr* view = convert(expr, expected, Passing::Stored)) return view;
  }
  // The same goes for what is built: in a block, a lambda or a literal is no longer seen to be one.
  bool isBuilt =
      expected && expected == types_.unborrowed(expected) && needsBuilding(expr, expected);
  return isBuilt ? coerce(expr, expected) : toValue(expr);
}

Expr* BodyChecker::checkPureBlock(Node node, TypeId expected) {
  Expr* expr = checkBlock(node[0], expected);
  expr->isPure = true;
  expr->location = node.location();
  return expr;
}

Expr* BodyChecker::checkDefer(Node node) {
  llvm::SaveAndRestore<LoopState*> loop(loop_, nullptr);
  llvm::SaveAndRestore deferring(isInDefer_, true);
  Expr* deferred = block(checkStatement(node[0]), nothing(node.location()));
  return make(ExprKind::Defer, ir::VoidType, node.location(), deferred);
}

Expr* BodyChecker::checkDestruct(Node node) {
  Expr* value = checkValue(node[0]);
  if (isError(value)) return value;
  const ir::Nominal* nominal = types_.nominalOf(value->type);
  if (!nominal || nominal->kind >= ir::NominalKind::Enum) {
    return failed(ErrorKind::TypeMismatch, node[0].location(),
                  format("`destruct` needs an owned struct, not {0}", quoted(value->type)));
  }
  Expr* owner = temporary(value);
  Exprs steps{owner};
  if (!types_.isCopyable(value->type)) {
    for (Expr* part : takeApart(owner, 0, nominal->variants.front().fields.size(), steps))
      steps.push_back(make(ExprKind::Discard, ir::VoidType, node.location(), part));
  }
  return sequence(steps, nothing(node.location()));
}

} // namespace glen::sema
