// Making and opening isolates. The region checker proves that each use is sound.
#include "sema/body_checker.h"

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

Expr* BodyChecker::checkIso(Node argument, Location location, bool isReturned) {
  Expr* value = checkValue(argument, isReturned ? resultType_ : TypeId());
  if (isReturned && function_.kind != ir::FunctionKind::Lambda)
    return isolate(value, ir::IsolateProof::Returned, location);
  return isolate(value, ir::IsolateProof::FreshCall, location);
}

bool BodyChecker::isOpening(Node node) {
  if (!node.is(NodeKind::Member) || !node[0].is(NodeKind::Name)) return false;
  if (node.symbol() != word::Rw && node.symbol() != word::Imm) return false;
  Variable* variable = variables_.lookup(node[0].symbol());
  return variable && types_.is(variable->type, TypeKind::Isolate);
}

Expr* BodyChecker::checkOpening(Node node, ArrayRef<Node> allArguments) {
  Symbol name = node[0].symbol();
  unsigned mentions = 0;
  for (Node argument : allArguments) {
    syntax::forEachNode(argument, [&](Node inner) {
      mentions += inner.is(NodeKind::Name) && inner.symbol() == name ? 1 : 0;
    });
  }
  if (mentions > 1) {
    return failed(ErrorKind::RegionOpened, node.location(),
                  format("a call that opens `{0}` can name it only once", name));
  }
  context_.record(node[0].location(), describeVariable(*variables_.lookup(name)));
  Expr* closed = place(variables_.lookup(name), node.location());
  Expr* opened = access(ir::Op::Open, types_.borrow(types_[closed->type].element()), closed);
  opened->detail = node.symbol() == word::Rw ? ir::Permission::Writable : ir::Permission::Immutable;
  return opened;
}

} // namespace glen::sema
