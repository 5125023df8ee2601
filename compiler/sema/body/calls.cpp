// From the syntax of a call to a `Call`, with its arguments checked as far as they can be.
#include "sema/body/body_checker.h"
#include "sema/constants/fold.h"

namespace glen::sema {
namespace {

/// Whether an expected type, which the candidates of a call give as a hint, can change how `node`
/// is checked.
bool takesHint(Node node) {
  return llvm::is_contained({NodeKind::Call, NodeKind::MethodCall, NodeKind::If, NodeKind::Match,
                             NodeKind::Block, NodeKind::PureBlock, NodeKind::UnsafeBlock,
                             NodeKind::Tuple, NodeKind::ArrayLiteral, NodeKind::NewArray,
                             NodeKind::NewFixedArray, NodeKind::Parentheses, NodeKind::Foreach,
                             NodeKind::Operator},
                            node.kind()) ||
         (node.is(NodeKind::Borrow) && takesHint(node[0]));
}

} // namespace

Expr* BodyChecker::checkCall(Node node, TypeId expected) {
  Node callee = node[0];
  SmallVector<Node> arguments(node.children(1));
  Call call{.name = word::Call, .location = node.location(), .expected = expected};
  if (callee.is(NodeKind::Name)) {
    Variable* variable = variables_.lookup(callee.symbol());
    Expr* value = variable ? useVariable(variable, callee.location()) : nullptr;
    bool isHidden = value && (isError(value) || calls_.isCallable(value) ||
                              calls_.findCandidates({.name = callee.symbol()}).empty());
    if (isHidden && ir::basicTypeNamed(callee.symbol())) isHidden = calls_.isCallable(value);
    if (!isHidden && callee.symbol() == word::Iso && arguments.size() == 1)
      return checkIso(arguments.front(), node.location(), expected);
    if (!isHidden) return checkNamedCall(call, callee, arguments);
  }
  call.arguments.push_back({check(callee), Passing::Receiver});
  return finishCall(call, arguments);
}

Expr* BodyChecker::checkNamedCall(Call& call, Node name, ArrayRef<Node> arguments) {
  call.name = name.symbol();
  call.nameLocation = name.location();
  if (context_.isAtCursor(name.location()))
    call.qualifier ? completeQualified(call.qualifier) : completeName();
  if (!addTypeArguments(call, name)) return error(call.location);
  if (Expr* made = checkCallOfType(call, name, arguments)) return made;
  bool isBareNull = call.name == word::Null && arguments.empty() && call.typeArguments.empty();
  if (isBareNull && call.expected && types_.isCFunction(call.expected))
    return callLibrary("zeroed", {}, call.location, call.expected);
  if (arguments.size() == 1 && !arguments.front().is(NodeKind::NamedArgument) &&
      call.location != spawnedCall_ && isLibraryPrint(call))
    return checkPrint(call, arguments.front());
  return finishCall(call, arguments);
}

Expr* BodyChecker::checkMethodCall(Node node, TypeId expected) {
  Call call{.name = node[0].symbol(),
            .location = node.location(),
            .nameLocation = node[0].location(),
            .expected = expected,
            .qualifier = qualifierOf(node[1])};
  SmallVector<Node> arguments(node.children(1));
  if (call.qualifier) return checkNamedCall(call, node[0], ArrayRef(arguments).drop_front());
  if (!addTypeArguments(call, node[0])) return error(call.location);
  addArgument(call, node[1], Passing::Receiver, /*arity=*/0);
  if (context_.isAtCursor(call.nameLocation)) completeMember(call.arguments.front());
  if (call.name == word::As && arguments.size() == 1 && call.typeArguments.size() == 1 &&
      call.arguments.front().expr)
    return checkDowncast(call);
  if (isLocking(call, ArrayRef(arguments).drop_front()))
    return checkLocking(call, arguments.back());
  Expr* field = callableField(call);
  auto takesReceiver = [&](const Candidate& candidate) {
    return calls_.takesReceiver(call, candidate);
  };
  ArrayRef<Node> unchecked = ArrayRef(arguments).drop_front();
  if (!field || llvm::any_of(calls_.findCandidates(call), takesReceiver)) {
    addArguments(call, std::exchange(unchecked, {}));
    if (!field || !calls_.rankCandidates(call).empty()) return finishCall(call, {});
  }
  call.arguments.front().expr = selectField(call.arguments.front().expr, node[0]);
  call.name = word::Call;
  call.nameLocation = {};
  return finishCall(call, unchecked);
}

/// The receiver's field of the call's name, if it has one that can be called.
Expr* BodyChecker::callableField(const Call& call) {
  Expr* receiver = call.arguments.front().expr;
  const ir::Nominal* nominal =
      receiver ? types_.nominalOf(types_.unborrowed(receiver->type)) : nullptr;
  if (!nominal || nominal->kind >= ir::NominalKind::Enum || !call.typeArguments.empty())
    return nullptr;
  for (auto [index, declared] : llvm::enumerate(nominal->variants.front().fields)) {
    if (declared.name != call.name ||
        (declared.isPrivate && !context_.names.seesPrivate(file_, nominal->package)))
      continue;
    Expr* selected = field(receiver, index, call.location);
    return calls_.isCallable(selected) ? selected : nullptr;
  }
  return nullptr;
}

Expr* BodyChecker::checkOperator(Node node, TypeId expected) {
  Call call{.name = node.symbol(), .location = node.location(), .expected = expected};
  for (Node operand : node.children()) {
    // Operators have too many overloads to give hints, but both operands are usually alike.
    Argument argument{.passing = Passing::Operand, .deferred = operand};
    Expr* left = call.arguments.empty() ? nullptr : call.arguments.front().expr;
    TypeId hint = left && !isShiftName(call.name) ? types_.unborrowed(left->type) : TypeId();
    if (!needsContext(operand)) argument.expr = check(operand, hint);
    call.arguments.push_back(argument);
  }
  for (auto [argument, other] : llvm::zip(call.arguments, llvm::reverse(call.arguments))) {
    if (argument.expr || argument.deferred.untyped() != syntax::Untyped::No) continue;
    bool isOtherKnown = other.expr || other.deferred.untyped() != syntax::Untyped::No;
    argument.expr =
        check(argument.deferred,
              isOtherKnown ? types_.unborrowed(other.expr ? other.expr->type : valueType(other))
                           : TypeId());
  }
  return finishCall(call, {});
}

/// `value.as<Struct>()`, which gives a `Result` of the struct or of the value as it was.
Expr* BodyChecker::checkDowncast(Call& call) {
  Location location = call.location;
  Expr* receiver = call.arguments.front().expr;
  if (isError(receiver)) return receiver;
  Expr* held = temporary(receiver->isPlace() ? borrow(receiver) : receiver);
  TypeId instance = call.typeArguments.front();
  if (!implements(instance, types_.unborrowed(held->type))) {
    return failed(ErrorKind::TypeMismatch, location,
                  format("{0} does not implement {1}", quoted(instance),
                         quoted(types_.unborrowed(held->type))));
  }
  if (types_.is(held->type, TypeKind::Borrow)) instance = types_.borrow(instance);
  TypeId result = types_.instance(context_.library.result, {instance, held->type});
  Expr* narrowed = instruction(ir::Op::Downcast, instance, location, move(held));
  return sequence(held, branch(isInstance(held, instance), variant(result, 0, narrowed, location),
                               variant(result, 1, move(held), location)));
}

/// Region arguments are only looked up: inference finds the same ones, or an error.
bool BodyChecker::addTypeArguments(Call& call, Node name) {
  for (Node argument : name.children()) {
    if (argument.is(NodeKind::RegionArgument)) {
      resolver_.resolveRegion(argument);
      continue;
    }
    ir::AnnotatedType type = resolver_.resolveArgument(argument);
    call.typeArguments.push_back(type.id);
    call.typeArgumentRegions.push_back(type.regions);
  }
  return !llvm::is_contained(call.typeArguments, ir::ErrorType);
}

/// With an `arity`, the candidates that take that many arguments may give a hint.
void BodyChecker::addArgument(Call& call, Node node, Passing passing, size_t arity) {
  Argument argument{.passing = passing, .deferred = node};
  if (node.is(NodeKind::Name)) {
    argument.expr = checkName(node, {}, /*mayBeCalled=*/!variables_.lookup(node.symbol()) &&
                                            calls_.takesCallable(call));
  } else if (!needsContext(node)) {
    TypeId hint = arity > 0 && takesHint(node) ? calls_.hintForNextArgument(call, arity) : TypeId();
    // With no hint, `List()` waits for the choice of an overload. It could not infer its type now,
    // and that error would hide a mismatch of another argument.
    bool waits = !hint && arity > 1 && call.name != word::Call && node.is(NodeKind::Call) &&
                 node.size() == 1 && node[0].is(NodeKind::Name) && node[0].size() == 0 &&
                 !variables_.lookup(node[0].symbol()) && passing == Passing::Argument &&
                 calls_.needsExpectedType(node[0].symbol());
    if (!waits) argument.expr = check(node, hint);
  }
  call.arguments.push_back(argument);
}

void BodyChecker::addArguments(Call& call, ArrayRef<Node> arguments) {
  size_t arity = call.arguments.size() + arguments.size();
  for (Node argument : arguments)
    if (argument.is(NodeKind::NamedArgument))
      call.argumentNames.push_back({argument.symbol(), argument.location()});
  for (Node argument : arguments)
    addArgument(call, argument.is(NodeKind::NamedArgument) ? argument[0] : argument,
                Passing::Argument, arity);
}

Expr* BodyChecker::finishCall(Call& call, ArrayRef<Node> arguments) {
  addArguments(call, arguments);
  Expr* made = checkVariadicCall(call);
  if (!made) made = report(resolve(call), call.location);
  closeOpeningsAtCall(call, made);
  return made;
}

/// Whether `node` has no type until its context gives one: a literal, `[]`, or a variant such as
/// `None()` whose arguments do not decide all of its enum's.
bool BodyChecker::needsContext(Node node) {
  if (node.untyped() != syntax::Untyped::No) return true;
  if (node.is(NodeKind::Block) && node.has(NodeFlag::Valued)) return needsContext(node.last());
  if (node.is(NodeKind::ArrayLiteral)) return node.size() == 2 && !node[1];
  if (!node.is(NodeKind::Call) || !node[0].is(NodeKind::Name) || node[0].size() > 0) return false;
  const ir::Function* variant = calls_.findPartialVariant(node[0].symbol());
  return variant != nullptr && !variables_.lookup(node[0].symbol());
}

} // namespace glen::sema
