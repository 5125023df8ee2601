// Making and opening isolates. The region checker proves that each use is sound.
#include "sema/body/body_checker.h"

namespace glen::sema {

Expr* BodyChecker::isolate(Expr* value, ir::IsolateProof proof, Location location) {
  TypeId type = validated(types_.isolate(value->type), location);
  if (type == value->type) return value;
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

bool BodyChecker::isOpening(Node node) {
  if (!node.is(NodeKind::Member) || !node[0].is(NodeKind::Name)) return false;
  if (node.symbol() != word::Rw && node.symbol() != word::Imm) return false;
  Variable* variable = variables_.lookup(node[0].symbol());
  return variable && types_.is(variable->type, TypeKind::Isolate);
}

Expr* BodyChecker::checkOpening(Node node) {
  Symbol name = node[0].symbol();
  context_.record(node[0].location(), describeVariable(*variables_.lookup(name)));
  Expr* closed = place(variables_.lookup(name), node.location());
  Expr* opened = access(ir::Op::Open, types_.borrow(types_[closed->type].element()), closed);
  opened->detail = node.symbol() == word::Rw ? ir::Permission::Writable : ir::Permission::Immutable;
  return opened;
}

} // namespace glen::sema
