// Chooses what a call means.
#include "sema/body_checker.h"
#include "sema/indexer.h"

namespace glen::sema {

Resolution BodyChecker::resolve(Call& call) {
  auto isPoisoned = [&](const Argument& argument) {
    return argument.expr && isError(argument.expr);
  };
  auto isPoisonedType = [&](TypeId type) { return types_[type].hasError; };
  if (llvm::any_of(call.arguments, isPoisoned) ||
      llvm::any_of(call.typeArguments, isPoisonedType)) {
    recordFailedCall(call);
    return {error(call.location)};
  }
  if (Expr* builtin = tryBuiltinOperator(call)) return {builtin};
  if (Expr* converted = tryConversion(call)) return {converted};
  if (call.name == word::Identical) return resolveIdentity(call);
  if (call.name == word::Call) return resolveCallable(call);
  return resolveOverloads(call);
}

Expr* BodyChecker::callLibrary(StringRef name, ArrayRef<Expr*> arguments, Location location,
                               ArrayRef<TypeId> typeArguments) {
  Call call{.name = intern(name), .location = location, .isInLibrary = true};
  call.typeArguments.assign(typeArguments);
  for (Expr* argument : arguments) call.arguments.push_back({argument});
  return report(resolve(call), location);
}

/// The visible functions and bounds with the call's name. `SIZE_MAX` is any arity.
SmallVector<Candidate, 4> BodyChecker::findCandidates(const Call& call, size_t arity) {
  return candidatesAmong(context_.names.all(Namespace::Function, call.name), call, arity);
}

/// Leaves out most of those that the arguments so far cannot fit.
ArrayRef<Names::Entry> BodyChecker::plausibleOverloads(const Call& call,
                                                       SmallVector<Names::Entry>& storage) {
  auto types = llvm::map_to_vector<4>(call.arguments, [](const Argument& argument) {
    return argument.expr ? argument.expr->type : TypeId();
  });
  return context_.overloads.narrow(call.name, types, storage);
}

SmallVector<Candidate, 4> BodyChecker::candidatesAmong(ArrayRef<Names::Entry> entries,
                                                       const Call& call, size_t arity) {
  SmallVector<ir::PackageId> homes;
  for (const Argument& argument :
       looksInHomePackages_ ? ArrayRef(call.arguments) : ArrayRef<Argument>()) {
    if (!argument.expr) continue;
    types_.mentions(argument.expr->type, [&](TypeId type) {
      if (const ir::Nominal* nominal = types_.nominalOf(type)) homes.push_back(nominal->package);
      return false;
    });
  }
  SmallVector<Candidate, 4> candidates;
  Distance nearestConstructor = Distance::Prelude;
  for (const Names::Entry& entry : entries) {
    std::optional<Distance> distance = context_.names.distance(entry, {file_, homes});
    if (call.isInLibrary)
      distance =
          context_.names.isInLibrary(entry) ? std::optional(Distance::Prelude) : std::nullopt;
    const ir::Function& function = context_.program.functions[FunctionId(entry.index)];
    if (!distance || (call.skipsVirtual && function.kind == ir::FunctionKind::Virtual)) continue;
    if (function.kind == ir::FunctionKind::Constructor)
      nearestConstructor = std::min(nearestConstructor, std::max(*distance, Distance::Package));
    candidates.push_back(
        {.function = FunctionId(entry.index),
         .signature = &function.signature,
         .generics = function.generics,
         .rank = {.isGeneric = !function.generics->parameters.empty(),
                  .distance = *distance,
                  .generality = -static_cast<int>(function.generics->bounds.size())}});
  }
  for (ir::BoundId id : function_.generics->bounds.ids()) {
    const ir::Bound& bound = function_.generics->bounds[id];
    if (bound.name == call.name && !call.isInLibrary)
      candidates.push_back(
          {.bound = id, .signature = &bound.signature, .generics = context_.noGenerics});
  }
  llvm::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.rank.distance > nearestConstructor ||
           (arity != SIZE_MAX && candidate.signature->parameters.size() != arity);
  });
  return candidates;
}

Resolution BodyChecker::resolveOverloads(Call& call) {
  // What is declared beside a type replaces what would be generated, imported here or not.
  TypeId derivable = derivableType(call);
  bool lookedAtHome = std::exchange(looksInHomePackages_, looksInHomePackages_ || derivable);
  SmallVector<Candidate, 4> ranked = rankCandidates(call);
  looksInHomePackages_ = lookedAtHome;
  if (ranked.empty() && call.arguments.empty() && spelling(call.name) == "Ok") {
    call.arguments.push_back({nothing(call.location)});
    ranked = rankCandidates(call);
  }
  // What the compiler can generate fits exactly, so it comes before any conversion.
  if (derivable &&
      (ranked.empty() || ranked.front().rank.conversions >
                             (types_.isCopyable(derivable) ? 0 : call.arguments.size())))
    return resolveDerived(call, derivable);
  if (!ranked.empty()) return chooseBest(call, ranked);

  bool hasOther = call.name == word::NotEqual ||
                  (call.name >= word::LessOrEqual && call.name <= word::GreaterOrEqual);
  if (hasOther && call.arguments.size() == 2) {
    Resolution other = resolveByOtherOperator(call);
    if (other.expr || !other.failure || other.failure->kind != ErrorKind::TypeNoOverload)
      return other;
  }
  recordFailedCall(call);
  if (context_.names.mayBeLost(call.name)) return {};
  return {nullptr, explainNoMatch(call)};
}

/// The candidates that the arguments fit, best first. Their bounds are not looked at yet.
SmallVector<Candidate, 4> BodyChecker::rankCandidates(const Call& call) {
  SmallVector<Candidate, 4> ranked;
  TypeId expected = call.expected == ir::VoidType ? TypeId() : call.expected;
  SmallVector<Names::Entry> storage;
  for (Candidate& candidate :
       candidatesAmong(plausibleOverloads(call, storage), call, call.arguments.size())) {
    Rank unranked = candidate.rank;
    bool fits = fit(call, candidate, expected);
    if (!fits && expected && candidate.rank.isGeneric) {
      candidate.rank = unranked;
      fits = fit(call, candidate, {});
    }
    if (fits) ranked.push_back(std::move(candidate));
  }
  llvm::sort(ranked, [](const Candidate& a, const Candidate& b) {
    return std::tie(a.rank, a.function, a.bound) < std::tie(b.rank, b.function, b.bound);
  });
  return ranked;
}

/// Takes the best candidate whose bounds are met.
Resolution BodyChecker::chooseBest(Call& call, ArrayRef<Candidate> ranked) {
  std::optional<Candidate> best;
  std::optional<Diagnostic> firstFailure;
  for (Candidate candidate : ranked) {
    if (best && best->rank < candidate.rank) break;
    if (std::optional<Diagnostic> failure = meetBounds(call, candidate)) {
      if (!firstFailure) firstFailure = std::move(failure);
      continue;
    }
    if (best) return {nullptr, explainAmbiguity(call, *best, candidate)};
    best = std::move(candidate);
  }
  if (!best) return {nullptr, std::move(firstFailure)};
  return {commit(call, *best)};
}

Expr* BodyChecker::commit(Call& call, const Candidate& candidate) {
  Exprs operands;
  for (auto [argument, parameter] : llvm::zip(call.arguments, candidate.signature->parameters)) {
    TypeId type = instantiate(parameter.type.id, candidate);
    Expr* value = argument.expr ? argument.expr : check(argument.deferred, types_.unborrowed(type));
    operands.push_back(coerce(value, type, argument.passing));
  }
  Arena& arena = context_.program.arena;
  TypeId result = instantiate(candidate.signature->result.id, candidate);
  recordCallee(call.nameLocation, candidate, result);
  Expr* expr = instruction(ir::Op::Call, result, call.location, operands);
  expr->detail = arena.make(ir::Callee{.function = candidate.function,
                                       .bound = candidate.bound,
                                       .typeArguments = arena.copy(ArrayRef(candidate.bindings)),
                                       .witnesses = arena.copy(ArrayRef(candidate.witnesses)),
                                       .regions = arena.copy(ArrayRef(call.typeArgumentRegions))});
  if (candidate.function) {
    const ir::Function& function = context_.program.functions[candidate.function];
    context_.require(candidate.function);
    noteUse(candidate);
    if (function.isUnsafe) requireUnsafe(call.location, format("calling `{0}`", function.name));
    if (function.kind == ir::FunctionKind::Constructor) {
      expr->op = ir::Op::Construct;
      expr->detail = ir::Construction{function.position, &expr->detail.callee()};
    }
  }
  return types_[result].isRef() ? deref(expr, call.location) : expr;
}

void BodyChecker::noteUse(const Candidate& candidate) {
  if (!candidate.function) return;
  if (candidate.function != unit_.root)
    context_.functionSources.grow(candidate.function).isUsed = true;
  if (candidate.rank.distance >= Distance::Import)
    context_.names.noteUse(file_, context_.program.functions[candidate.function].package);
}

void BodyChecker::recordCallee(Location name, const Candidate& candidate, TypeId result) {
  if (!context_.index) return;
  if (candidate.bound) {
    const ir::Bound& bound = function_.generics->bounds[candidate.bound];
    return context_.record(name, {Entity::Kind::Bound, bound.name, bound.location, result});
  }
  Entity entity = describeFunction(context_, candidate.function);
  entity.type = result;
  context_.record(name, entity);
}

/// A call that is still being written means the only function that it could.
void BodyChecker::recordFailedCall(const Call& call) {
  if (!context_.index) return;
  SmallVector<Candidate, 4> named = findCandidates(call, SIZE_MAX);
  if (named.size() == 1)
    recordCallee(call.nameLocation, named.front(), named.front().signature->result.id);
}

/// The type that every candidate which is still possible wants for the next argument, if any.
TypeId BodyChecker::argumentHint(const Call& call, size_t arity) {
  size_t position = call.arguments.size();
  // So many would hardly agree, and to ask them all at every call would take quadratic time.
  constexpr size_t MostAsked = 200;
  SmallVector<Names::Entry> storage;
  ArrayRef<Names::Entry> overloads = plausibleOverloads(call, storage);
  if (overloads.size() > MostAsked) return {};
  TypeId hint;
  for (Candidate& candidate : candidatesAmong(overloads, call, arity)) {
    if (call.typeArguments.size() > candidate.generics->parameters.size()) continue;
    deduceFromArguments(call, candidate, call.expected == ir::VoidType ? TypeId() : call.expected);
    ArrayRef<ir::Parameter> parameters = candidate.signature->parameters;
    bool isPossible = llvm::all_of(llvm::seq(position), [&](size_t index) {
      const Argument& argument = call.arguments[index];
      bool isUndecided = !argument.expr && !isKnown(parameters[index].type.id, candidate);
      return isUndecided || fitArgument(argument, parameters[index], candidate, nullptr);
    });
    if (!isPossible) continue;
    if (!isKnown(parameters[position].type.id, candidate)) return {};
    TypeId wanted = types_.unborrowed(instantiate(parameters[position].type.id, candidate));
    if (hint && hint != wanted) return {};
    hint = wanted;
  }
  return hint == ir::VoidType ? TypeId() : hint;
}

} // namespace glen::sema
