// Writes a function, and the expressions that give values.
#include "sema/write/writer.h"
#include "support/limits.h"

namespace glen::sema {

using ir::LocalId;

std::optional<ir::Body> BodyWriter::run() {
  builder_.pushScope(/*isPure=*/false, function_.location);
  for (Variable* parameter : typed_.parameters)
    parameter->local = addLocal(*parameter, parameter->type);
  void_ = constant({}, ir::VoidType, function_.location);
  for (Variable* parameter : typed_.parameters) {
    if (parameter->isShared())
      declare(*parameter, parameter->local);
    else
      bringIntoScope(*parameter);
  }
  writeValue(typed_.root);
  builder_.popScope(function_.location);
  if (!builder_.hasTooManyDrops()) return builder_.finish();
  context_.diagnostics
      .error(ErrorKind::LimitSize, function_.location,
             format("the exits of this function drop more than {0} values in all",
                    limits::DropsInFunction))
      .help("split it, or put groups of its locals in a `block { }`");
  return std::nullopt;
}

LocalId BodyWriter::steadyLocal(Expr* expr) {
  if (!expr->is(Op::Read)) return {};
  Expr* source = expr->operand();
  if (source->kind == ExprKind::Temporary)
    return source->isAssigned ? LocalId() : writeTemporary(source);
  bool isSteady = source->kind == ExprKind::Variable &&
                  source->variable->owner == typed_.function && !source->variable->isAssigned;
  return isSteady ? source->variable->local : LocalId();
}

LocalId BodyWriter::writePointer(Expr* expr) {
  LocalId steady = steadyLocal(expr);
  return steady ? steady : writeValue(expr);
}

LocalId BodyWriter::writeLent(Expr* expr) {
  LocalId steady = steadyLocal(expr);
  return steady && builder_.local(steady).type == expr->type ? steady : writeValue(expr);
}

LocalId BodyWriter::writeValue(Expr* expr) {
  LocalId value = writeByKind(expr);
  if (expr->type == ir::NeverType)
    builder_.emit({.op = Op::Unreachable, .location = expr->location});
  return value;
}

LocalId BodyWriter::writeByKind(Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Temporary: return writeTemporary(expr);
    case ExprKind::Instruction: return writeInstruction(expr);
    case ExprKind::Access: {
      LocalId steady = types_.needsDrop(expr->type) ? LocalId() : steadyLocal(expr);
      return steady && builder_.local(steady).type == expr->type ? steady : writeAccess(expr);
    }
    case ExprKind::Store: return writeStore(expr);
    case ExprKind::Declare: declare(*expr->variable, writeValue(expr->operand())); return void_;
    case ExprKind::Discard:
      builder_.endNow(writeValue(expr->operand()), expr->location);
      return void_;
    case ExprKind::Lambda: return writeLambda(expr);
    case ExprKind::Sequence:
      for (Expr* operand : expr->operands.drop_back()) writeValue(operand);
      return writeValue(expr->operands.back());
    case ExprKind::Block:
    case ExprKind::If:
    case ExprKind::Attempt: return writeCompound(expr);
    case ExprKind::Closing: {
      size_t start = builder_.beginStatement();
      LocalId value = writeValue(expr->operand());
      builder_.closeOpenings(start, value, expr->location);
      return value;
    }
    case ExprKind::Fail: writeFail(expr); return void_;
    case ExprKind::Defer: writeDefer(expr); return void_;
    case ExprKind::Loop: writeLoop(expr); return void_;
    case ExprKind::Break:
    case ExprKind::Continue: writeLoopExit(expr); return void_;
    case ExprKind::Return: writeReturn(expr); return void_;
    default: llvm_unreachable("a place is never used as a value");
  }
}

LocalId BodyWriter::constant(const ir::Constant& value, TypeId type, Location location) {
  return builder_.emitValue(
      type, {.op = Op::Constant, .location = location, .detail = program_.arena.make(value)});
}

LocalId BodyWriter::sizeValue(TypeId size, Location location) {
  if (types_.is(size, TypeKind::Size))
    return constant({.kind = ir::Constant::Kind::Integer, .integer = types_[size].payload},
                    ir::IntType, location);
  return builder_.emitValue(ir::IntType,
                            {.op = Op::SizeValue, .location = location, .detail = size});
}

LocalId BodyWriter::writeInstruction(Expr* expr) {
  if (expr->op == Op::Unreachable || (expr->op == Op::Constant && expr->type == ir::VoidType))
    return void_;
  size_t firstTemporary = builder_.beginStatement();
  SmallVector<LocalId, 4> operands;
  for (Expr* operand : expr->operands) {
    bool isConsumed = ir::consumesOperands(expr->op) || !types_.isCopyable(operand->type);
    operands.push_back(isConsumed ? writeValue(operand) : writeLent(operand));
  }
  ir::Instruction instruction{.op = expr->op, .location = expr->location, .detail = expr->detail};
  if (expr->op == Op::Call) prepareCall(expr, operands);
  bool readsHeader = expr->op == Op::Length || expr->op == Op::View || expr->op == Op::IsInstance ||
                     expr->op == Op::Downcast;
  if (readsHeader && types_.isReference(expr->operand()->type))
    checkLive(operands.front(), expr->location);
  if (expr->op == Op::Release) {
    builder_.emit(instruction, operands);
    return void_;
  }
  LocalId result = builder_.emitValue(expr->type, instruction, operands);
  // A view of a place does not keep a copy of what was there.
  bool viewsCopy =
      expr->op == Op::View && expr->operand()->is(Op::Read) && !steadyLocal(expr->operand());
  if (viewsCopy) builder_.endNow(operands.front(), expr->location);
  if (expr->op == Op::Call) builder_.closeCallOpenings(firstTemporary, expr->location);
  if (expr->op == Op::StackAlloc) builder_.addStackMemory(result);
  return result;
}

void BodyWriter::prepareCall(Expr* call, ArrayRef<LocalId> operands) {
  const ir::Callee& callee = call->detail.callee();
  ir::Builtin builtin =
      callee.function ? program_.functions[callee.function].builtin : ir::Builtin::None;
  bool checksArguments = builtin != ir::Builtin::UnsafeStart && builtin != ir::Builtin::UnsafeAdd;
  for (auto [parameter, operand] :
       llvm::zip(program_.signatureOf(callee, function_).parameters, operands)) {
    if (parameter.isLive && checksArguments) checkLive(operand, call->location);
    if (!types_.isCopyable(builder_.local(operand).type)) builder_.consume(operand);
  }
}

std::optional<ir::Body> writeBody(Context& context, const TypedBody& body) {
  return BodyWriter(context, body).run();
}

} // namespace glen::sema
