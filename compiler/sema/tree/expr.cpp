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

} // namespace glen::sema
