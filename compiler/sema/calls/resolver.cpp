#include "sema/calls/resolver.h"

namespace glen::sema {

/// Leaves out most of those that the arguments so far cannot fit.
ArrayRef<Names::Entry> CallResolver::plausibleOverloads(const Call& call, size_t arity,
                                                        SmallVector<Names::Entry>& storage) {
  auto positional = ArrayRef(call.arguments).take_front(call.positionalCount(arity));
  auto types = llvm::map_to_vector<4>(positional, [](const Argument& argument) {
    return argument.expr && !argument.expr->isBracketLiteral ? argument.expr->type : TypeId();
  });
  return context_.overloads.narrow(call.name, types, storage);
}

SmallVector<ir::PackageId> CallResolver::homePackagesOf(const Call& call) const {
  SmallVector<ir::PackageId> homes;
  for (const Argument& argument : call.arguments) {
    if (!call.looksInHomePackages || !argument.expr) continue;
    types_.mentions(argument.expr->type, [&](TypeId type) {
      if (const ir::Nominal* nominal = types_.nominalOf(type)) homes.push_back(nominal->package);
      return false;
    });
  }
  return homes;
}

/// Visits the visible functions among `entries`, and then the bounds, while `visit` says to go on.
void CallResolver::forEachCandidate(ArrayRef<Names::Entry> entries, const Call& call, size_t arity,
                                    llvm::function_ref<bool(Candidate)> visit) {
  SmallVector<ir::PackageId> homes = homePackagesOf(call);
  auto distanceTo = [&](const Names::Entry& entry) -> std::optional<Distance> {
    if (NominalId enumeration = call.qualifier.enumeration) {
      const ir::Function& function = context_.program.functions[FunctionId(entry.index)];
      bool isVariant =
          function.nominal == enumeration &&
          (!entry.isPrivate || context_.names.seesPrivate(fileOf(call), function.package));
      return isVariant ? std::optional(Distance::Package) : std::nullopt;
    }
    if (!call.isInLibrary)
      return context_.names.distance(entry, {fileOf(call), homes, call.qualifier.package});
    return context_.names.isInLibrary(entry) ? std::optional(Distance::Prelude) : std::nullopt;
  };
  auto hasArity = [&](Candidate& candidate) {
    return arity == AnyArity || arrange(call, arity, candidate);
  };
  // A type hides the functions of its name that are further away.
  Distance furthest = Distance::Prelude;
  for (const Names::Entry& entry : context_.overloads.constructorsNamed(call.name))
    if (std::optional<Distance> distance = distanceTo(entry))
      furthest = std::min(furthest, std::max(*distance, Distance::Package));

  for (const Names::Entry& entry : entries) {
    const ir::Function& function = context_.program.functions[FunctionId(entry.index)];
    if (call.skipsVirtual && function.kind == ir::FunctionKind::Virtual) continue;
    Candidate candidate{.function = FunctionId(entry.index),
                        .signature = &function.signature,
                        .generics = function.generics};
    if (!hasArity(candidate)) continue;
    std::optional<Distance> distance = distanceTo(entry);
    if (!distance || *distance > furthest) continue;
    candidate.rank.isGeneric = !function.generics->parameters.empty();
    candidate.rank.distance = *distance;
    candidate.rank.generality = -static_cast<int>(function.generics->bounds.size());
    if (!visit(std::move(candidate))) return;
  }
  if (call.isInLibrary || call.qualifier) return;
  for (ir::BoundId id : function_.generics->bounds.ids()) {
    const ir::Bound& bound = function_.generics->bounds[id];
    if (bound.name != call.name) continue;
    Candidate candidate{
        .bound = id, .signature = &bound.signature, .generics = context_.noGenerics};
    if (hasArity(candidate) && !visit(std::move(candidate))) return;
  }
}

/// The visible functions and bounds with the call's name.
SmallVector<Candidate, 4> CallResolver::findCandidates(const Call& call, size_t arity) {
  SmallVector<Candidate, 4> candidates;
  forEachCandidate(context_.names.all(Namespace::Function, call.name), call, arity,
                   [&](Candidate candidate) {
                     candidates.push_back(std::move(candidate));
                     return true;
                   });
  return candidates;
}

/// Whether each lambda has as many parameters as the bounds that call it pass.
bool CallResolver::suitsLambdas(const Candidate& candidate) {
  return llvm::all_of(candidate.generics->bounds, [&](const ir::Bound& bound) {
    ArrayRef<ir::Parameter> parameters = bound.signature.parameters;
    if (bound.name != word::Call || parameters.empty() ||
        !isKnown(parameters.front().type.id, candidate))
      return true;
    TypeId callee = types_.unborrowed(instantiate(parameters.front().type.id, candidate));
    const Lambda* lambda = unit_.lambdaOfType.lookup(types_[callee].nominal());
    return !lambda || lambda->source || lambda->syntax.size() == parameters.size();
  });
}

/// Whether only an expected type could give a call of this name, with no arguments, its type.
bool CallResolver::needsExpectedType(Symbol name) {
  SmallVector<Candidate, 4> candidates = findCandidates({.name = name}, 0);
  return !candidates.empty() && llvm::all_of(candidates, [&](const Candidate& candidate) {
    auto givesType = [&](const ir::Bound& bound) {
      return types_[bound.signature.result.id].hasParameter;
    };
    return candidate.rank.isGeneric && llvm::none_of(candidate.generics->bounds, givesType);
  });
}

/// The candidates that the arguments fit, best first. Their bounds are not looked at yet.
SmallVector<Candidate, 4> CallResolver::rankCandidates(const Call& call) {
  SmallVector<Candidate, 4> ranked;
  TypeId expected = call.expected == ir::VoidType ? TypeId() : call.expected;
  SmallVector<Names::Entry> storage;
  forEachCandidate(plausibleOverloads(call, call.arguments.size(), storage), call,
                   call.arguments.size(), [&](Candidate candidate) {
                     Rank unranked = candidate.rank;
                     bool fits = fit(call, candidate, expected);
                     if (!fits && expected && candidate.rank.isGeneric) {
                       candidate.rank = unranked;
                       fits = fit(call, candidate, {});
                     }
                     if (fits) ranked.push_back(std::move(candidate));
                     return true;
                   });
  // If none suits, the error is best told by meeting a bound.
  auto suits = [&](const Candidate& candidate) { return suitsLambdas(candidate); };
  if (ranked.size() > 1 && llvm::any_of(ranked, suits)) llvm::erase_if(ranked, std::not_fn(suits));
  llvm::sort(ranked, [](const Candidate& a, const Candidate& b) {
    return std::tie(a.rank, a.function, a.bound) < std::tie(b.rank, b.function, b.bound);
  });
  return ranked;
}

/// The type that every candidate which is still possible wants for the next argument, if any.
/// If none is, the error lies in an earlier
/// argument, and a sole candidate still gives its hint, so that this argument has no error of its
/// own.
TypeId CallResolver::hintForNextArgument(const Call& call, size_t arity) {
  size_t position = call.arguments.size();
  Expr* callee = call.name == word::Call && position > 0 ? call.arguments.front().expr : nullptr;
  if (TypeId type = callee ? types_.unborrowed(callee->type) : TypeId();
      type && (types_.isFunctionType(type) || types_.isCFunction(type))) {
    ArrayRef<TypeId> parts = types_.partsOfFunction(type);
    return arity == parts.size() ? types_.unborrowed(parts[position - 1]) : TypeId();
  }
  std::optional<TypeId> hint;
  SmallVector<TypeId, 2> wantedByImpossible;
  SmallVector<Names::Entry> storage;
  forEachCandidate(plausibleOverloads(call, arity, storage), call, arity, [&](Candidate candidate) {
    if (call.typeArguments.size() > candidate.generics->parameters.size()) return true;
    deduceFromArguments(call, candidate, call.expected == ir::VoidType ? TypeId() : call.expected);
    ArrayRef<ir::Parameter> parameters = candidate.signature->parameters;
    bool isPossible = llvm::all_of(llvm::seq(position), [&](size_t index) {
      const Argument& argument = call.arguments[index];
      bool isUndecided = !argument.expr && !isKnown(parameters[index].type.id, candidate);
      return isUndecided || fitArgument(argument, parameters[index], candidate, nullptr);
    });
    TypeId declared = parameters[position].type.id;
    TypeId wanted = isKnown(declared, candidate)
                        ? types_.unborrowed(instantiate(declared, candidate))
                        : TypeId();
    if (!isPossible) {
      wantedByImpossible.push_back(wanted);
      return true;
    }
    hint = !hint || hint == wanted ? wanted : TypeId();
    return static_cast<bool>(*hint);
  });
  if (!hint && wantedByImpossible.size() == 1) hint = wantedByImpossible.front();
  return hint == ir::VoidType ? TypeId() : hint.value_or(TypeId());
}

/// The constructor with this name, if it is the only function so named and needs a context.
const ir::Function* CallResolver::findPartialVariant(Symbol name) {
  if (context_.overloads.constructorsNamed(name).size() !=
      context_.names.all(Namespace::Function, name).size())
    return nullptr;
  SmallVector<Candidate, 4> candidates = findCandidates({.name = name});
  if (candidates.size() != 1 || !candidates.front().function) return nullptr;
  const ir::Function& function = context_.program.functions[candidates.front().function];
  auto isDecided = [&](TypeId parameter) {
    return llvm::any_of(function.signature.parameters, [&](const ir::Parameter& field) {
      return types_.mentions(field.type.id, [&](TypeId type) { return type == parameter; });
    });
  };
  return llvm::all_of(function.generics->parameters, isDecided) ? nullptr : &function;
}

/// Whether some candidate may call an argument, or keep one to be called later.
bool CallResolver::takesCallable(const Call& call) {
  return call.name == word::Call ||
         llvm::any_of(findCandidates(call), [&](const Candidate& candidate) {
           auto isCall = [](const ir::Bound& bound) { return bound.name == word::Call; };
           auto isFunction = [&](const ir::Parameter& parameter) {
             return types_.isFunctionType(types_.unborrowed(parameter.type.id)) ||
                    types_.isCFunction(parameter.type.id);
           };
           return llvm::any_of(candidate.generics->bounds, isCall) ||
                  llvm::any_of(candidate.signature->parameters, isFunction) ||
                  (candidate.rank.isGeneric && locationOf(candidate));
         });
}

bool CallResolver::isCallable(Expr* callee) {
  TypeId type = types_.unborrowed(callee->type);
  if (types_.is(type, TypeKind::FunctionName) || types_.is(type, ir::NominalKind::Lambda) ||
      types_.isFunctionType(type) || types_.isCFunction(type))
    return true;
  Call call{.name = word::Call, .arguments = {{callee, Passing::Receiver}}};
  return llvm::any_of(findCandidates(call),
                      [&](const Candidate& candidate) { return takesReceiver(call, candidate); });
}

/// Whether the first argument fits, whatever the others are.
bool CallResolver::takesReceiver(const Call& call, Candidate candidate) {
  if (candidate.signature->parameters.empty()) return false;
  deduceFromArguments(call, candidate, {});
  deduceFromLiterals(call, candidate);
  return fitArgument(call.arguments.front(), candidate.signature->parameters.front(), candidate,
                     nullptr) &&
         !checkBindings(call, candidate);
}

} // namespace glen::sema
