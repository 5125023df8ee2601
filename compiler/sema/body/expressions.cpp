// The dispatch on kinds of expression, and names.
#include "sema/body/body_checker.h"
#include "sema/index/indexer.h"
#include "sema/patterns/checker.h"

namespace glen::sema {

Expr* BodyChecker::check(Node node, TypeId expected) {
  switch (node.kind()) {
    case NodeKind::Integer: return checkInteger(node, expected);
    case NodeKind::Float: return checkFloat(node, expected);
    case NodeKind::Boolean: return boolean(node.symbol() == word::True, node.location());
    case NodeKind::String: return string(spelling(node.symbol()), node.location());
    case NodeKind::Interpolation: return checkInterpolation(node);
    case NodeKind::Name: return checkName(node, expected, /*mayBeCalled=*/false);
    case NodeKind::Parentheses: return checkValue(node[0], expected);
    case NodeKind::Tuple: return checkTuple(node, expected);
    case NodeKind::ArrayLiteral: return checkArrayLiteral(node, expected);
    case NodeKind::NewArray: return checkNewArray(node, expected);
    case NodeKind::NewFixedArray: return checkNewFixedArray(node, expected);
    case NodeKind::StackAlloc: return checkStackAlloc(node);
    case NodeKind::Call: return checkCall(node, expected);
    case NodeKind::MethodCall: return checkMethodCall(node, expected);
    case NodeKind::Operator: return checkOperator(node, expected);
    case NodeKind::Logical: return checkLogical(node);
    case NodeKind::Index: return checkIndex(node);
    case NodeKind::Member: return checkMember(node);
    case NodeKind::Try: return checkTry(node);
    case NodeKind::Borrow: return checkBorrow(node, expected);
    case NodeKind::WeakBorrow: return checkWeakBorrow(node);
    case NodeKind::Ref: return checkRef(node);
    case NodeKind::Isolate: return checkIsolate(node);
    case NodeKind::Spawn: return checkSpawn(node);
    case NodeKind::Set: return checkSet(node, expected);
    case NodeKind::Lambda: return checkLambda(node);
    case NodeKind::Return: return checkReturn(node);
    case NodeKind::Break:
    case NodeKind::Continue: return checkLoopExit(node);
    case NodeKind::Block: return checkBlock(node, expected);
    case NodeKind::PureBlock: return checkPureBlock(node, expected);
    case NodeKind::UnsafeBlock: {
      context_.program.functions[unit_.root].hasUnsafeBlock = true;
      bool wasUnsafe = std::exchange(isUnsafe_, true);
      Expr* expr = checkBlock(node[0], expected);
      isUnsafe_ = wasUnsafe;
      return expr;
    }
    case NodeKind::If: return checkIf(node, expected);
    case NodeKind::While: return checkWhile(node);
    case NodeKind::Foreach: return checkForeach(node, expected);
    case NodeKind::Match: return checkMatch(node, expected);
    case NodeKind::Declaration: return checkDeclaration(node);
    case NodeKind::Destruct: return checkDestruct(node);
    case NodeKind::Defer: return checkDefer(node);
    case NodeKind::NamedArgument:
      return failed(ErrorKind::TypeArgumentName, node.location(), "this argument has no name");
    case NodeKind::OpenRange:
      return failed(ErrorKind::TypeNotIndexable, node.location(),
                    "only a sole index can leave out the end of its range");
    default: llvm_unreachable("the parser puts no other node where an expression goes");
  }
}

Expr* BodyChecker::checkAs(Node node, TypeId type, Passing passing) {
  return coerce(check(node, type), type, passing);
}

/// Checks an expression that stands where the name of a function could be meant.
Expr* BodyChecker::checkPossibleCallee(Node node, TypeId expected) {
  return node.is(NodeKind::Name) ? checkName(node, expected, /*mayBeCalled=*/true)
                                 : check(node, expected);
}

Expr* BodyChecker::checkName(Node node, TypeId expected, bool mayBeCalled) {
  Symbol name = node.symbol();
  Location location = node.location();
  if (context_.isAtCursor(location)) completeName();
  if (Variable* variable = variables_.lookup(name)) {
    context_.record(location, describeVariable(*variable));
    return useVariable(variable, location);
  }
  TypeId parameter = resolver_.useParameter(node);
  if (parameter && types_.parameter(parameter).isSize) return sizeValue(parameter, location);
  if (const Names::Entry* entry =
          context_.names.nearest(Namespace::Constant, {name, location}, {file_}))
    return useConst(ConstId(entry->index), location);

  if (expected && findVariant(context_, expected, name)) {
    return failed(ErrorKind::TypeMismatch, location,
                  format("`{0}` is a variant's constructor", name),
                  format("call it: `{0}({1})`", name,
                         calls_.findCandidates({.name = name}, 0).empty() ? ".." : ""));
  }
  mayBeCalled |= expected && (types_.isFunctionType(types_.unborrowed(expected)) ||
                              types_.isCFunction(expected));
  if (!namesFunction(node, mayBeCalled)) return checkUnknownName(node);
  return nameFunction(name, calls_.findCandidates({.name = name}), file_, location);
}

/// Which overload it means is decided only where it is called, as it is seen `from` there.
Expr* BodyChecker::nameFunction(Symbol name, ArrayRef<Candidate> named, FileId from,
                                Location location) {
  for (const Candidate& candidate : named) noteUse(candidate, file_);
  if (!named.empty()) recordCallee(location, named.back(), named.back().signature->result.id);
  return constant({}, types_.make(TypeKind::FunctionName, types_.size(from.index), name.index),
                  location);
}

/// The library has taken many good names for locals, such as `size` and `sum`. Where nothing could
/// be called, one of those is far more likely a local that is missing.
bool BodyChecker::namesFunction(Node node, bool mayBeCalled) {
  SmallVector<Candidate, 4> candidates = calls_.findCandidates({.name = node.symbol()});
  auto isUsers = [&](const Candidate& candidate) {
    return static_cast<bool>(calls_.locationOf(candidate));
  };
  if (!mayBeCalled) return llvm::any_of(candidates, isUsers);
  return !candidates.empty() || ir::basicTypeNamed(node.symbol());
}

Expr* BodyChecker::checkUnknownName(Node node) {
  if (!context_.names.mayBeLost(node.symbol())) {
    Diagnostic& unknown = context_.diagnostics.report(
        context_.names.explainUnknown(Namespace::Constant, {node.symbol(), node.location()},
                                      {file_}, "local or constant", localNames()));
    if (context_.names.nearest(Namespace::Type, {node.symbol(), node.location()}, {file_}))
      unknown.help("a type is not a value; variants and functions are called by their own names");
  }
  return error(node.location());
}

/// A `ref` variable stands for the place that it names.
Expr* BodyChecker::useVariable(Variable* variable, Location location) {
  if (variable->closure) {
    Expr* captured = field(place(variable->closure, location), variable->field, location);
    captured->variable = variable;
    return captured;
  }
  Expr* expr = place(variable, location);
  return types_[variable->type].isRef() ? deref(borrow(expr), location) : expr;
}

Expr* BodyChecker::useConst(ConstId id, Location location) {
  checkConst(context_, id, location);
  context_.record(location, describeConst(context_, id));
  const Const& declared = context_.consts[id];
  if (declared.value && declared.value->kind == ir::Constant::Kind::String)
    return coerce(constant(*declared.value, ir::StrType, location), declared.type,
                  Passing::Operand);
  if (declared.value) return constant(*declared.value, declared.type, location);
  if (!declared.global) return error(location);

  TypeId stored = context_.program.globals[declared.global].type;
  Expr* address = instruction(ir::Op::Global, types_.make(TypeKind::ReadOnlyRef, stored), location,
                              {}, declared.global);
  Expr* global = deref(address, location);
  return stored == declared.type ? global : coerce(global, declared.type, Passing::Operand);
}

Expr* BodyChecker::checkLogical(Node node) {
  Expr* left = checkAs(node[0], ir::BoolType);
  Expr* right = checkAs(node[1], ir::BoolType);
  if (node.symbol() == word::And) return both(left, right);
  return branch(left, boolean(true, node.location()), right);
}

Expr* BodyChecker::checkBorrow(Node node, TypeId expected) {
  bool wantsReference = expected && types_.is(expected, TypeKind::Borrow);
  Expr* operand = check(node[0], wantsReference ? types_.unborrowed(expected) : expected);
  Expr* borrowed = borrow(operand);
  borrowed->isExplicitBorrow = borrowed != operand;
  return borrowed;
}

Expr* BodyChecker::checkWeakBorrow(Node node) {
  Expr* reference = borrow(check(node[0]));
  if (isError(reference) || types_.is(reference->type, TypeKind::Weak)) return reference;
  TypeId target = types_.unborrowed(reference->type);
  auto isOrdinary = [&](TypeId type) { return types_.is(type, ir::NominalKind::Interface); };
  if (!types_.isObject(target) && llvm::none_of(interfacesOf(target), isOrdinary)) {
    return failed(
        ErrorKind::TypeMismatch, node.location(),
        format("{0} is not an object, so there is no weak reference to it", quoted(target)));
  }
  return instruction(ir::Op::Retype, types_.make(TypeKind::Weak, target), node.location(),
                     reference);
}

} // namespace glen::sema
