// Whether a call's arguments fit one candidate, and with which type arguments.
#include "sema/calls/resolver.h"
#include "sema/constants/literals.h"
#include "sema/declare/type_rules.h"

namespace glen::sema {

bool CallResolver::isKnown(TypeId type, const Candidate& candidate) const {
  if (!types_[type].hasParameter) return true;
  for (auto [parameter, binding] : llvm::zip(candidate.generics->parameters, candidate.bindings))
    if (!binding && types_.mentions(type, [&](TypeId inner) { return inner == parameter; }))
      return false;
  return true;
}

TypeId CallResolver::instantiate(TypeId type, const Candidate& candidate) {
  return types_.substitute(type, {candidate.generics->parameters, candidate.bindings});
}

/// Type arguments that only a bound can supply are left unknown. `why` gets the reason for a no.
bool CallResolver::fit(const Call& call, Candidate& candidate, TypeId expected, Diagnostic* why) {
  ArrayRef<TypeId> parameters = candidate.generics->parameters;
  if (call.typeArguments.size() > parameters.size()) {
    if (why)
      *why = {ErrorKind::TypeTypeArguments, call.location, "there are too many type arguments"};
    return false;
  }
  deduceFromArguments(call, candidate, expected);
  TypeId result = candidate.signature->result.id;
  if (expected && !types_[expected].hasError)
    types_.deduce(result, expected, parameters, candidate.bindings);
  deduceFromLiterals(call, candidate);

  for (auto [argument, parameter] : llvm::zip(call.arguments, candidate.signature->parameters))
    if (!fitArgument(argument, parameter, candidate, why)) return false;
  if (std::optional<Diagnostic> broken = checkBindings(call, candidate)) {
    if (why) *why = std::move(*broken);
    return false;
  }
  // Variants of several enums may share a name.
  bool isConstructor = candidate.function && context_.program.functions[candidate.function].kind ==
                                                 ir::FunctionKind::Constructor;
  if (isConstructor && expected && types_[expected].nominal() != types_[result].nominal() &&
      types_.is(result, ir::NominalKind::Enum))
    ++candidate.rank.cost.penalty;
  return true;
}

/// An expected `Opt<Shape>` comes before the arguments, so that they convert to what it holds.
/// An expected type that would bind a bare result comes after them.
void CallResolver::deduceFromArguments(const Call& call, Candidate& candidate, TypeId expected) {
  ArrayRef<TypeId> parameters = candidate.generics->parameters;
  if (parameters.empty()) return;
  candidate.bindings.assign(call.typeArguments);
  candidate.bindings.resize(parameters.size());
  TypeId result = candidate.signature->result.id;
  if (TypeId instance = expected && types_[result].nominal()
                            ? implementerOf(types_[result].nominal(), expected)
                            : TypeId())
    expected = instance;
  if (expected && !types_[expected].hasError &&
      !types_.is(types_.unborrowed(result), TypeKind::Parameter))
    types_.deduce(result, expected, parameters, candidate.bindings);
  for (auto [argument, parameter] : llvm::zip(call.arguments, candidate.signature->parameters))
    if (argument.expr && !isKnown(parameter.type.id, candidate))
      deduceFromArgument(argument, parameter.type.id, candidate);
}

/// Looks through the conversions that could take the argument to the parameter.
void CallResolver::deduceFromArgument(const Argument& argument, TypeId parameter,
                                      Candidate& candidate) {
  auto deduce = [&](TypeId pattern, TypeId actual) {
    if (actual) types_.deduce(pattern, actual, candidate.generics->parameters, candidate.bindings);
  };
  const ir::Type& wanted = types_[parameter];
  TypeId own = argument.expr->type;
  TypeId target = types_[own].isRef() ? types_[own].element() : own;
  if (wanted.isRef()) return deduce(wanted.element(), target);
  if (wanted.isSpan()) {
    Expr* source = argument.expr->isExplicitBorrow ? argument.expr->operand() : argument.expr;
    TypeId element =
        spanElement(types_[own].isRef() && argument.passing == Passing::Forwarded ? target : own);
    bool isSnapshot =
        types_.is(source->type, TypeKind::Borrow) && !types_.isReference(source->type);
    return deduce(wanted.element(), element && isSnapshot ? types_.borrow(element) : element);
  }
  TypeId actual = target != own && argument.passing == Passing::Forwarded ? types_.borrow(target)
                                                                          : valueType(argument);
  if (wanted.kind == TypeKind::Parameter) return deduce(parameter, actual);
  TypeId bare = types_.unborrowed(parameter);
  if (argument.expr->isBracketLiteral && (isList(bare) || types_.is(bare, TypeKind::Array)))
    return deduce(types_[bare].element(), types_[own].element());
  if (TypeId given = types_.unborrowed(actual);
      types_.isFunctionType(bare) && types_.isFunctionType(given))
    for (auto [pattern, part] : llvm::zip(types_[bare].arguments, types_[given].arguments))
      deduce(pattern, part);
  if (argument.passing == Passing::Receiver && isMovable(argument.expr) && bare == parameter)
    deduce(parameter, own);
  if (wanted.kind == TypeKind::Borrow ||
      (wanted.kind == TypeKind::Weak && types_.is(actual, TypeKind::Weak))) {
    actual = wanted.kind == TypeKind::Weak ? types_[actual].element() : types_.unborrowed(actual);
    parameter = wanted.element();
  }
  if (types_.is(actual, TypeKind::Isolate) && types_.nominalOf(parameter))
    actual = types_[actual].element();
  deduce(parameter, actual);
  const ir::Nominal* nominal = types_.nominalOf(parameter);
  if (nominal && nominal->isInterface())
    for (TypeId interface : interfacesOf(actual)) deduce(parameter, interface);
}

/// Literals decide what nothing else has, and a float among them wins over integers.
void CallResolver::deduceFromLiterals(const Call& call, Candidate& candidate) {
  if (candidate.bindings.empty()) return;
  for (syntax::Untyped kind : {syntax::Untyped::Float, syntax::Untyped::Integer}) {
    for (auto [argument, parameter] : llvm::zip(call.arguments, candidate.signature->parameters)) {
      if (argument.expr || argument.deferred.untyped() != kind) continue;
      TypeId bare = types_.unborrowed(parameter.type.id);
      TypeId type = types_.promises(bare).isFloating ? ir::FloatType : defaultType(kind);
      types_.deduce(bare, type, candidate.generics->parameters, candidate.bindings);
    }
  }
}

bool CallResolver::fitArgument(const Argument& argument, const ir::Parameter& parameter,
                               Candidate& candidate, Diagnostic* why) {
  TypeId type = instantiate(parameter.type.id, candidate);
  const ir::Type& wanted = types_[type];
  // A parameter that is declared `&T` loses to one declared `T`, where the two are alike.
  if (parameter.isLive && wanted.kind != TypeKind::Borrow && !wanted.isRef() && !wanted.isSpan())
    ++candidate.rank.cost.penalty;
  if (!argument.expr) {
    if (fitDeferred(argument.deferred, parameter.type.id, candidate)) return true;
    if (why) {
      bool isLiteral = argument.deferred.untyped() != syntax::Untyped::No;
      *why = {ErrorKind::TypeMismatch, argument.deferred.location(),
              format("expected {0}, but found {1}", quoted(type),
                     isLiteral                                      ? quoted(valueType(argument))
                     : argument.deferred.is(NodeKind::ArrayLiteral) ? "`[]`"
                                                                    : "a variant of another type")};
    }
    return false;
  }
  if (isKnown(parameter.type.id, candidate) || argument.expr->type == ir::NeverType) {
    if (convert(argument.expr, type, argument.passing, candidate.rank.cost)) return true;
    if (why) *why = explainMismatch(argument.expr, type, argument.passing);
  } else if (makesClosure(argument.expr, types_.unborrowed(type))) {
    // The callable itself will say what is not known yet.
    ++candidate.rank.cost.conversions;
    return true;
  } else if (why) {
    *why = {ErrorKind::TypeMismatch, argument.expr->location,
            format("expected {0}, but found {1}", quoted(type), quoted(valueType(argument)))};
  }
  return false;
}

bool CallResolver::fitDeferred(Node node, TypeId parameter, Candidate& candidate) {
  TypeId type = types_.unborrowed(instantiate(parameter, candidate));
  if (types_[type].hasError) return true;
  if (node.untyped() != syntax::Untyped::No) {
    candidate.rank.cost.conversions += type == defaultType(node.untyped()) ? 0 : 1;
    // A literal that is out of a candidate's range is an error only if no other takes it.
    bool isOutOfRange =
        node.is(NodeKind::Integer) && types_[type].isInteger() && !integerValue(node, types_[type]);
    candidate.rank.cost.conversions += isOutOfRange ? 2 : 0;
    return literalFits(types_, node.untyped(), type);
  }
  while (node.is(NodeKind::Block)) node = node.last();
  if (node.is(NodeKind::ArrayLiteral)) {
    bool isCollection = isList(type) || types_.is(type, TypeKind::Array);
    candidate.rank.cost.lastResorts += isCollection ? 1 : 0;
    return type != ir::StrType && elementOf(type);
  }
  const ir::Function* variant = findPartialVariant(node[0].symbol());
  if (!variant) return true;
  if (types_.is(type, TypeKind::Parameter)) return !isKnown(parameter, candidate);
  NominalId made = variant->nominal;
  return types_[type].nominal() == made || implementerOf(made, type);
}

std::optional<Diagnostic> CallResolver::checkBindings(const Call& call,
                                                      const Candidate& candidate) {
  for (auto [parameter, binding] : llvm::zip(candidate.generics->parameters, candidate.bindings))
    if (binding)
      if (auto broken = checkPromises(types_, parameter, binding, call.name, call.location))
        return broken;
  return std::nullopt;
}

} // namespace glen::sema
