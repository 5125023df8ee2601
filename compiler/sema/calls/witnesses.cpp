#include "sema/calls/witnesses.h"

#include "ir/print.h"
#include "sema/body/closures.h"
#include "sema/calls/nested.h"
#include "support/limits.h"

namespace glen::sema {
namespace {

FunctionId findAdapter(BodyChecker& caller, const Call& call, const ir::Bound& bound,
                       const ir::Signature& signature, std::optional<Diagnostic>& failure) {
  Context& context = caller.context();
  Unit& unit = caller.unit();
  Location location = call.location;
  FileId file = bound.origin ? context.typeSources[bound.origin].file : caller.calls().fileOf(call);
  // The package of a qualified call need not be open, and neither need those of its arguments.
  bool looksAtHome = bound.origin || call.looksInHomePackages || call.qualifier.package;
  ir::Function adapter =
      makeNested(caller, ir::FunctionKind::Adapter, {bound.name, location}, signature);
  Context::GeneratedKey key = keyOf(adapter, file);
  key.push_back(looksAtHome);
  if (auto known = context.generated.find(key); known != context.generated.end())
    return known->second;
  if (llvm::is_contained(unit.adaptersInProgress, key)) {
    failure = {ErrorKind::TypeUnmetBound, location, "that would need itself"};
    return {};
  }
  if (unit.adaptersInProgress.size() >= limits::InstantiationRepeats) {
    failure = {ErrorKind::LimitInstantiation, location,
               format("each `{0}` that could meet this bound needs another", bound.name)};
    return {};
  }
  FunctionId id = context.program.functions.add(std::move(adapter));
  unit.adaptersInProgress.push_back(key);
  BodyChecker checker(unit, id, file);
  Call forwarded = checker.forwardingCall(bound.name);
  forwarded.looksInHomePackages = looksAtHome;
  failure = checker.finishForwarding(forwarded).failure;
  unit.adaptersInProgress.pop_back();
  if (failure) return {};
  unit.remember(std::move(key), id);
  return id;
}

std::optional<Diagnostic> meetBound(BodyChecker& caller, const Call& call, Candidate& candidate,
                                    ir::BoundId id) {
  ir::Types& types = caller.types();
  const ir::Bound& bound = candidate.generics->bounds[id];
  TypeId declaredResult = bound.signature.result.id;
  ir::Signature signature =
      types.substitute(bound.signature, {candidate.generics->parameters, candidate.bindings});
  if (!caller.calls().isKnown(declaredResult, candidate)) signature.result.id = {};

  std::optional<Diagnostic> failure;
  FunctionId adapter = findAdapter(caller, call, bound, signature, failure);
  if (adapter && !signature.result.id) {
    TypeId result = caller.context().program.functions[adapter].signature.result.id;
    types.deduce(declaredResult, result, candidate.generics->parameters, candidate.bindings);
    // With the result known, the adapter may have to convert to it.
    signature.result.id = caller.calls().instantiate(declaredResult, candidate);
    if (signature.result.id != result)
      adapter = findAdapter(caller, call, bound, signature, failure);
  }
  candidate.witnesses[id.index] = adapter;
  if (adapter) return std::nullopt;
  if (!errorName(failure->kind).starts_with("type.")) return failure;

  if (!signature.result.id) signature.result.id = declaredResult;
  std::string needed =
      ir::describeSignature(types, bound.name == word::Call ? Symbol() : bound.name, signature);
  Diagnostic unmet{ErrorKind::TypeUnmetBound, call.location,
                   format("{0} needs `func{1}{2}`: {3}",
                          call.isInLibrary ? "this" : format("`{0}`", call.name),
                          bound.name == word::Call ? "" : " ", needed, failure->message)};
  if (caller.calls().locationOf(candidate)) unmet.note(bound.location, "the bound is here");
  llvm::copy_if(failure->notes, std::back_inserter(unmet.notes),
                [](const Diagnostic::Note& note) { return bool(note.location); });
  return unmet.help(failure->fix);
}

/// A lambda may write its parameters' types, and so decide type arguments.
void deduceFromLambda(BodyChecker& caller, const Expr* argument, TypeId declared,
                      Candidate& candidate) {
  ir::Types& types = caller.types();
  const Lambda* lambda = caller.unit().lambdaOfType.lookup(types[argument->type].nominal());
  if (!lambda) return;
  for (auto [pattern, written] : llvm::zip(types[declared].arguments, lambda->syntax.children(1))) {
    if (written.is(NodeKind::Binding) && written[0] && !caller.calls().isKnown(pattern, candidate))
      types.deduce(pattern, caller.typeResolver().resolveDeclared(written[0]).id,
                   candidate.generics->parameters, candidate.bindings);
  }
}

/// Makes a closure of each callable that a function type takes, once that type's parameters are
/// known. Its result may decide more type arguments.
std::optional<Diagnostic> makeReadyClosures(BodyChecker& caller, const Call& call,
                                            Candidate& candidate) {
  ir::Types& types = caller.types();
  CallResolver& calls = caller.calls();
  for (auto [position, argument, parameter] :
       llvm::enumerate(call.arguments, candidate.signature->parameters)) {
    TypeId declared = types.unborrowed(parameter.type.id);
    if (!types.isFunctionType(declared) || !argument.expr ||
        candidate.closures.contains(position) ||
        !caller.makesClosure(argument.expr, calls.instantiate(declared, candidate)))
      continue;
    deduceFromLambda(caller, argument.expr, declared, candidate);
    ArrayRef<TypeId> parts = types[declared].arguments;
    if (!llvm::all_of(parts.drop_back(),
                      [&](TypeId part) { return calls.isKnown(part, candidate); }))
      continue;
    Resolution closure = makeClosure(caller, argument.expr,
                                     {.interface = calls.instantiate(declared, candidate),
                                      .infersResult = !calls.isKnown(parts.back(), candidate),
                                      .isLent = declared != parameter.type.id});
    if (closure.failure) return closure.failure;
    Expr* made = candidate.closures[position] =
        closure.expr ? closure.expr : caller.error(call.location);
    types.deduce(declared, made->type, candidate.generics->parameters, candidate.bindings);
    if (caller.isError(made)) llvm::replace(candidate.bindings, TypeId(), ir::ErrorType);
  }
  return std::nullopt;
}

/// An expected `Result<int, never>` leaves its second argument open for another branch to give.
bool isLeftOpen(const ir::Types& types, const Call& call, const Candidate& candidate,
                size_t position) {
  TypeId result = candidate.signature->result.id;
  return call.expected && types.is(result, ir::NominalKind::Enum) &&
         types[call.expected].nominal() == types[result].nominal() &&
         types[result].arguments == ArrayRef(candidate.generics->parameters) &&
         types[call.expected].arguments[position] == ir::NeverType;
}

} // namespace

std::optional<Diagnostic> meetBounds(BodyChecker& caller, const Call& call, Candidate& candidate) {
  const auto& bounds = candidate.generics->bounds;
  candidate.witnesses.resize(bounds.size());
  for (bool isProgressing = true; isProgressing;) {
    size_t closuresBefore = candidate.closures.size();
    if (std::optional<Diagnostic> failure = makeReadyClosures(caller, call, candidate))
      return failure;
    isProgressing = candidate.closures.size() > closuresBefore;
    for (ir::BoundId id : bounds.ids()) {
      auto isReady = [&](const ir::Parameter& parameter) {
        return caller.calls().isKnown(parameter.type.id, candidate);
      };
      if (candidate.witnesses[id.index] || !llvm::all_of(bounds[id].signature.parameters, isReady))
        continue;
      if (std::optional<Diagnostic> failure = meetBound(caller, call, candidate, id))
        return failure;
      isProgressing = true;
    }
  }
  for (auto [position, parameter, binding] :
       llvm::enumerate(candidate.generics->parameters, candidate.bindings)) {
    if (binding) continue;
    if (call.expected && caller.types()[call.expected].hasError)
      binding = ir::ErrorType;
    else if (isLeftOpen(caller.types(), call, candidate, position))
      binding = ir::NeverType;
    else
      return caller.calls().explainUnknownTypeArgument(call, candidate, parameter);
  }
  for (const ir::InterfaceBound& bound : candidate.generics->interfaces) {
    TypeId type = caller.calls().instantiate(bound.type, candidate);
    TypeId interface = caller.calls().instantiate(bound.interface, candidate);
    if (caller.implements(type, interface)) continue;
    return Diagnostic{ErrorKind::TypeUnmetBound, call.location,
                      format("`{0}` needs {1} to implement {2}", call.name, caller.quoted(type),
                             caller.quoted(interface))};
  }
  return bounds.empty() && candidate.closures.empty()
             ? std::nullopt
             : caller.calls().checkBindings(call, candidate);
}

} // namespace glen::sema
