#include "sema/tree/expr.h"

namespace glen::sema {

void forEachExpr(Expr* root, llvm::function_ref<void(Expr*)> visit) {
  DenseSet<Expr*> seen;
  for (Exprs pending{root}; !pending.empty();) {
    Expr* expr = pending.pop_back_val();
    if (!seen.insert(expr).second) continue;
    visit(expr);
    llvm::append_range(pending, expr->operands);
  }
}

Expr* rootOf(Expr* place) {
  while (place->kind == ExprKind::Field || place->kind == ExprKind::Element)
    place = place->operand();
  return place->kind == ExprKind::Variable || place->kind == ExprKind::Temporary ? place : nullptr;
}

Variable* closureFieldAt(const Expr* place) {
  for (; place->kind == ExprKind::Field || place->kind == ExprKind::Element;
       place = place->operand())
    if (place->kind == ExprKind::Field && place->variable) return place->variable;
  return nullptr;
}

std::optional<uint32_t> Lambda::positionOf(const Variable* variable) const {
  for (auto [position, capture] : llvm::enumerate(captures))
    if (capture.variable == variable) return position;
  return std::nullopt;
}

bool writesPlace(const ir::Types& types, const Expr* expr) {
  return expr->kind == ExprKind::Store ||
         (expr->is(ir::Op::RefOf) && types.is(expr->type, TypeKind::Ref));
}

} // namespace glen::sema
