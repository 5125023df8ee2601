// Writes blocks, branches, loops and the exits from them.
#include "sema/write/writer.h"

namespace glen::sema {

using ir::LocalId;

LocalId BodyWriter::writeCompound(Expr* expr) {
  bool hasValue = expr->type != ir::VoidType && expr->type != ir::NeverType;
  LocalId result = hasValue ? builder_.addLocal(expr->type, expr->location) : LocalId();
  expr->kind == ExprKind::Block ? writeBlock(expr, result) : writeInto(expr, result);
  if (!result) return void_;
  builder_.addTemporary(result);
  return result;
}

void BodyWriter::writeInto(Expr* expr, LocalId result) {
  if (expr->kind == ExprKind::If) return writeIf(expr, result);
  if (expr->kind == ExprKind::Attempt) return writeAttempt(expr, result);
  if (expr->kind == ExprKind::Block && !expr->isPure) return writeBlock(expr, result);
  if (expr->kind == ExprKind::Sequence) {
    for (Expr* operand : expr->operands.drop_back()) writeValue(operand);
    return writeInto(expr->operands.back(), result);
  }
  LocalId value = writeValue(expr);
  if (result)
    builder_.emit({.op = Op::Init, .location = expr->location, .place = {result, {}}}, value);
}

void BodyWriter::writeBlock(Expr* block, LocalId result) {
  builder_.pushScope(block->isPure, block->location);
  // The value of a pure block is made inside it, and becomes part of the outer region after it.
  if (block->isPure && result)
    builder_.local(result).pureBlock = ir::PureBlockId(builder_.body().pureBlocks.size() - 1);
  for (Expr* statement : block->operands.drop_back()) {
    size_t start = builder_.beginStatement();
    writeValue(statement);
    builder_.endStatement(start, statement->location);
  }
  writeInto(block->operands.back(), result);
  builder_.popScope(block->location);
}

void BodyWriter::writeScoped(Expr* expr, LocalId result, Label next) {
  builder_.pushScope(/*isPure=*/false, expr->location);
  writeInto(expr, result);
  builder_.popScope(expr->location);
  builder_.jump(next, expr->location);
}

void BodyWriter::writeIf(Expr* expr, LocalId result) {
  std::array labels{builder_.addLabel(), builder_.addLabel()};
  Label join = builder_.addLabel();
  builder_.branch(writeValue(expr->operand()), labels[0], labels[1], expr->location);
  for (auto [label, branch] : llvm::zip(labels, expr->operands.drop_front())) {
    builder_.begin(label);
    writeScoped(branch, result, join);
  }
  builder_.begin(join);
}

void BodyWriter::writeAttempt(Expr* expr, LocalId result) {
  Label otherwise = builder_.addLabel();
  Label join = builder_.addLabel();
  attempts_.push_back({otherwise, builder_.scopeCount()});
  writeScoped(expr->operand(), result, join);
  attempts_.pop_back();
  builder_.begin(otherwise);
  writeScoped(expr->operand(1), result, join);
  builder_.begin(join);
}

void BodyWriter::writeFail(Expr* expr) {
  AttemptTarget target = attempts_.back();
  builder_.unwind(target.scopeCount, expr->location,
                  [&] { builder_.jump(target.otherwise, expr->location); });
}

void BodyWriter::writeDefer(Expr* expr) {
  Exprs temporaries;
  forEachExpr(expr, [&](Expr* inner) {
    if (inner->kind == ExprKind::Temporary) temporaries.push_back(inner);
  });
  auto write = [this, expr, temporaries] {
    for (Expr* temporary : temporaries) temporary->local = {};
    writeBlock(expr->operand(), {});
  };
  builder_.defer(write, expr->location);
}

void BodyWriter::writeLoop(Expr* expr) {
  Label head = builder_.addLabel();
  LoopTargets targets{builder_.addLabel(), builder_.addLabel(), builder_.scopeCount()};
  builder_.jump(head, expr->location);
  builder_.enterLoop();
  loops_.push_back(targets);
  builder_.begin(head);
  writeScoped(expr->operand(), {}, targets.step);
  builder_.begin(targets.step);
  writeScoped(expr->operand(1), {}, head);
  loops_.pop_back();
  builder_.leaveLoop();
  builder_.begin(targets.exit);
}

void BodyWriter::writeLoopExit(Expr* expr) {
  LoopTargets loop = loops_[loops_.size() - 1 - expr->loopsLeft];
  builder_.unwind(loop.scopeCount, expr->location, [&] {
    builder_.jump(expr->kind == ExprKind::Break ? loop.exit : loop.step, expr->location);
  });
}

void BodyWriter::writeReturn(Expr* expr) {
  LocalId value = writeValue(expr->operand());
  builder_.consume(value);
  builder_.unwind(0, expr->location, [&] {
    if (function_.signature.isResultLive) checkLive(value, expr->location);
    builder_.emit({.op = Op::Return, .location = expr->location}, value);
  });
}

} // namespace glen::sema
