// Meets bounds. A bound is met if a function with its signature can make the call, so sema writes
// that function, the adapter, and every later stage checks it like any other.
#include "ir/print.h"
#include "sema/body_checker.h"
#include "sema/generics_builder.h"
#include "support/limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {

/// Also infers the type arguments that only the results of bounds supply.
std::optional<Diagnostic> BodyChecker::meetBounds(const Call& call, Candidate& candidate) {
  const auto& bounds = candidate.generics->bounds;
  candidate.witnesses.resize(bounds.size());
  for (bool isProgressing = !bounds.empty(); isProgressing;) {
    isProgressing = false;
    for (ir::BoundId id : bounds.ids()) {
      auto isReady = [&](const ir::Parameter& parameter) {
        return isKnown(parameter.type.id, candidate);
      };
      if (candidate.witnesses[id.index] || !llvm::all_of(bounds[id].signature.parameters, isReady))
        continue;
      if (std::optional<Diagnostic> failure = meetBound(call, candidate, id)) return failure;
      isProgressing = true;
    }
  }
  for (auto [parameter, binding] : llvm::zip(candidate.generics->parameters, candidate.bindings)) {
    if (binding) continue;
    if (call.expected && types_[call.expected].hasError)
      binding = ir::ErrorType;
    else
      return Diagnostic{ErrorKind::TypeCannotInfer, call.location,
                        format("nothing here says what `{0}` is in {1}", types_.name(parameter),
                               describe(candidate))}
          .help(call.isInLibrary ? "write the element type"
                                 : format("write the type arguments, as in `{0}<..>(..)`, or "
                                          "declare the type of the result",
                                          call.name));
  }
  for (const ir::InterfaceBound& bound : candidate.generics->interfaces) {
    TypeId type = instantiate(bound.type, candidate);
    TypeId interface = instantiate(bound.interface, candidate);
    if (implements(type, interface)) continue;
    return Diagnostic{
        ErrorKind::TypeUnmetBound, call.location,
        format("`{0}` needs {1} to implement {2}", call.name, quoted(type), quoted(interface))};
  }
  return bounds.empty() ? std::nullopt : checkBindings(call, candidate);
}

std::optional<Diagnostic> BodyChecker::meetBound(const Call& call, Candidate& candidate,
                                                 ir::BoundId id) {
  const ir::Bound& bound = candidate.generics->bounds[id];
  TypeId declaredResult = bound.signature.result.id;
  ir::Signature signature =
      types_.substitute(bound.signature, {candidate.generics->parameters, candidate.bindings});
  if (!isKnown(declaredResult, candidate)) signature.result.id = {};

  std::optional<Diagnostic> failure;
  FunctionId adapter = findAdapter(bound, signature, call.location, failure);
  if (adapter && !signature.result.id) {
    TypeId result = context_.program.functions[adapter].signature.result.id;
    types_.deduce(declaredResult, result, candidate.generics->parameters, candidate.bindings);
    // With the result known, the adapter may have to convert to it.
    signature.result.id = instantiate(declaredResult, candidate);
    if (signature.result.id != result)
      adapter = findAdapter(bound, signature, call.location, failure);
  }
  candidate.witnesses[id.index] = adapter;
  if (adapter) return std::nullopt;
  if (!errorName(failure->kind).starts_with("type.")) return failure;

  if (!signature.result.id) signature.result.id = declaredResult;
  std::string needed =
      ir::describeSignature(types_, bound.name == word::Call ? Symbol() : bound.name, signature);
  Diagnostic unmet{ErrorKind::TypeUnmetBound, call.location,
                   format("{0} needs `func{1}{2}`: {3}",
                          call.isInLibrary ? "this" : format("`{0}`", call.name),
                          bound.name == word::Call ? "" : " ", needed, failure->message)};
  if (locationOf(candidate)) unmet.note(bound.location, "the bound is here");
  llvm::copy_if(failure->notes, std::back_inserter(unmet.notes),
                [](const Diagnostic::Note& note) { return bool(note.location); });
  return unmet.help(failure->fix);
}

/// Whether a nested function with this signature needs the generic arguments of this one.
bool BodyChecker::dependsOnGenerics(const ir::Signature& signature) const {
  if (function_.generics->empty()) return false;
  auto isOpen = [&](const ir::Signature& inner) {
    auto isOpenType = [&](TypeId type) {
      return types_.is(type, TypeKind::Parameter) || types_.is(type, ir::NominalKind::Lambda);
    };
    return (inner.result.id && types_.mentions(inner.result.id, isOpenType)) ||
           llvm::any_of(inner.parameters, [&](const ir::Parameter& parameter) {
             return types_.mentions(parameter.type.id, isOpenType);
           });
  };
  auto isClosed = [&](const ir::Bound& bound) { return !isOpen(bound.signature); };
  return isOpen(signature) || llvm::any_of(function_.generics->bounds, isClosed);
}

/// Regions are inferred for a nested function, so its signature loses its annotations.
ir::Function BodyChecker::makeNested(ir::FunctionKind kind, syntax::Name name,
                                     ir::Signature signature) {
  ir::Function nested{{context_.declaration(name, file_)}};
  bool isOpen = kind == ir::FunctionKind::Lambda || dependsOnGenerics(signature);
  nested.kind = kind;
  nested.generics = isOpen ? function_.generics : context_.noGenerics;
  nested.enclosing = isOpen ? unit_.root : FunctionId();
  for (ir::Parameter& parameter : signature.parameters) {
    parameter.name = {};
    parameter.location = name.location;
    parameter.type.regions = {};
  }
  signature.result.regions = {};
  signature.isPure = false;
  nested.signature = std::move(signature);
  return nested;
}

Context::GeneratedKey BodyChecker::keyOf(const ir::Function& function, FileId file) const {
  const ir::Signature& signature = function.signature;
  Context::GeneratedKey key{static_cast<uint32_t>(function.kind),
                            function.name.index,
                            file.index,
                            function.enclosing.index,
                            signature.result.id.index,
                            signature.isResultLive};
  for (const ir::Parameter& parameter : signature.parameters)
    key.append(
        {parameter.type.id.index, parameter.isLive, parameter.isScoped, parameter.isDisguisedCopy});
  return key;
}

void BodyChecker::remember(Context::GeneratedKey key, FunctionId function) {
  context_.generated[key] = function;
  unit_.generatedKeys.push_back(std::move(key));
}

FunctionId BodyChecker::findAdapter(const ir::Bound& bound, const ir::Signature& signature,
                                    Location location, std::optional<Diagnostic>& failure) {
  FileId file = bound.origin ? context_.typeSources[bound.origin].file : file_;
  bool looksAtHome = bound.origin || looksInHomePackages_;
  ir::Function adapter = makeNested(ir::FunctionKind::Adapter, {bound.name, location}, signature);
  Context::GeneratedKey key = keyOf(adapter, file);
  key.push_back(looksAtHome);
  if (auto known = context_.generated.find(key); known != context_.generated.end())
    return known->second;
  if (llvm::is_contained(unit_.adaptersInProgress, key)) {
    failure = {ErrorKind::TypeUnmetBound, location, "that would need itself"};
    return {};
  }
  if (unit_.adaptersInProgress.size() >= limits::InstantiationRepeats) {
    failure = {ErrorKind::LimitInstantiation, location,
               format("each `{0}` that could meet this bound needs another", bound.name)};
    return {};
  }
  FunctionId id = context_.program.functions.add(std::move(adapter));
  unit_.adaptersInProgress.push_back(key);
  BodyChecker checker(unit_, id, file);
  checker.looksInHomePackages_ = looksAtHome;
  Call call = checker.forwardingCall(bound.name);
  failure = checker.finishForwarding(call).failure;
  unit_.adaptersInProgress.pop_back();
  if (failure) return {};
  remember(std::move(key), id);
  return id;
}

Call BodyChecker::forwardingCall(Symbol name) {
  Call call{.name = name, .location = function_.location, .expected = resultType_};
  declareParameters();
  for (Variable* parameter : body_.parameters) {
    Expr* value = place(parameter, function_.location);
    call.arguments.push_back(
        {types_[value->type].isRef() ? borrow(value) : value, Passing::Forwarded});
  }
  return call;
}

Resolution BodyChecker::finishForwarding(Call& call) {
  Resolution resolution = resolve(call);
  if (resolution.failure) return resolution;
  Expr* result = resolution.expr ? resolution.expr : error(call.location);
  Expr* made = result->kind == ExprKind::Deref ? result->operand() : result;
  if (made->is(ir::Op::Call)) function_.forwardsTo = &made->detail.callee();

  if (!resultType_)
    resultType_ = result->type == ir::NeverType ? ir::VoidType : toValue(result)->type;
  function_.signature.result.id = resultType_;
  if (resultType_ == ir::VoidType && !mustBeUsed(result))
    result = discard(result);
  else if (types_[resultType_].isRef())
    result = made;
  Rank rank;
  if (!convert(result, resultType_, Passing::Stored, rank)) {
    return {nullptr, Diagnostic{ErrorKind::TypeMismatch, call.location,
                                format("the result is {0}", quoted(toValue(result)->type))}};
  }
  finish(result);
  return {made};
}

} // namespace glen::sema
