// Making and opening isolates. The region checker proves that each use is sound.
#include "sema/body/body_checker.h"

namespace glen::sema {

Expr* BodyChecker::isolate(Expr* value, ir::IsolateProof proof, Location location) {
  TypeId type = validated(types_.isolate(value->type), location);
  if (type == value->type) return value;
  context_.require(context_.program.isolates.newState);
  return instruction(ir::Op::Isolate, type, location, value, proof);
}

Expr* BodyChecker::checkIsolate(Node node) {
  Expr* isolated =
      block({}, isolate(checkValue(node[0]), ir::IsolateProof::PureBlock, node.location()));
  isolated->isPure = true;
  return isolated;
}

/// `returnValue` changes the proof if this turns out to be the function's whole result.
Expr* BodyChecker::checkIso(Node argument, Location location, TypeId expected) {
  return isolate(checkValue(argument, expected == ir::VoidType ? TypeId() : expected),
                 ir::IsolateProof::FreshCall, location);
}

Expr* BodyChecker::open(Expr* isolate, Node member) {
  if (!isolate->isPlace()) isolate = temporary(isolate);
  if (!types_.is(isolate->type, TypeKind::Isolate)) {
    return failed(ErrorKind::RegionIsolate, member.location(),
                  "this is only a borrow of an isolate, which opens where it is kept",
                  "name its place, as in `list[i].imm`; loop with `foreach ref`, or over the "
                  "indexes; declare a parameter as `ref 'T`; or move it out of its enum, "
                  "with `take` or by matching the enum itself");
  }
  unit_.opensIsolates = true;
  context_.require(context_.program.isolates.open);
  context_.require(context_.program.isolates.close);
  Expr* opened = access(ir::Op::Open, types_.borrow(types_[isolate->type].element()), isolate);
  opened->location = member.location();
  opened->detail =
      member.symbol() == word::Rw ? ir::Permission::Writable : ir::Permission::Immutable;
  return opened;
}

Expr* BodyChecker::closeOpeningsAfter(Expr* value) {
  if (!unit_.opensIsolates) return value;
  bool opens = false;
  forEachExpr(value, [&](Expr* inner) { opens |= inner->is(ir::Op::Open); });
  return opens ? make(ExprKind::Closing, value->type, value->location, value) : value;
}

/// An opening that is an argument lasts for its call. One that is a receiver is the start of a
/// path, if the result could point into it.
void BodyChecker::closeOpeningsAtCall(const Call& call, Expr* made) {
  if (!unit_.opensIsolates) return;
  bool mayPointIn = made->isPlace() || (!types_.traits(made->type).isImmutable &&
                                        !types_.is(made->type, TypeKind::Isolate));
  while (made->kind == ExprKind::Sequence || made->kind == ExprKind::Deref)
    made = made->operands.back();
  if (!made->is(ir::Op::Call)) return;
  for (const Argument& argument : call.arguments)
    if (argument.expr && argument.expr->is(ir::Op::Open))
      argument.expr->endsWithCall = argument.passing == Passing::Argument || !mayPointIn;
}

} // namespace glen::sema
