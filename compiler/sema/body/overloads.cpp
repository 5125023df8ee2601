// Chooses what a call means, and makes it.
#include "ir/bytes.h"
#include "sema/body/body_checker.h"
#include "sema/calls/deriver.h"
#include "sema/calls/operators.h"
#include "sema/calls/trial.h"
#include "sema/calls/witnesses.h"
#include "sema/index/indexer.h"
#include "support/limits.h"

namespace glen::sema {
namespace {

/// Such a candidate seems to take anything, and its error is reported already.
bool hasBrokenParameter(const ir::Types& types, const Candidate& candidate) {
  return llvm::any_of(candidate.signature->parameters, [&](const ir::Parameter& parameter) {
    return types[parameter.type.id].hasError;
  });
}

/// What a builtin asks of its type arguments, and no promise can say.
std::optional<Diagnostic> checkBuiltinCall(ir::Types& types, const ir::Function& callee,
                                           const Candidate& candidate, Location location) {
  if (callee.builtin == ir::Builtin::CastSpan)
    return ir::checkCast(
        types,
        types.substitute(callee.signature, {callee.generics->parameters, candidate.bindings}),
        location);
  if (callee.builtin != ir::Builtin::SpanOfOwner || types.isObject(candidate.bindings.back()))
    return std::nullopt;
  return Diagnostic{ErrorKind::TypeMismatch, location,
                    format("a span can be tied only to an object, and `{0}` is not one",
                           types.name(candidate.bindings.back()))};
}

bool neverReturns(const Context& context, Symbol name) {
  ArrayRef<Names::Entry> entries = context.names.all(Namespace::Function, name);
  return !entries.empty() && llvm::all_of(entries, [&](const Names::Entry& entry) {
    return context.program.functions[FunctionId(entry.index)].signature.result.id == ir::NeverType;
  });
}

} // namespace

Resolution BodyChecker::resolve(const Call& call) {
  auto isPoisoned = [&](const Argument& argument) {
    return argument.expr && isError(argument.expr);
  };
  auto isPoisonedType = [&](TypeId type) { return types_[type].hasError; };
  if (llvm::any_of(call.arguments, isPoisoned) ||
      llvm::any_of(call.typeArguments, isPoisonedType)) {
    recordFailedCall(call);
    return {neverReturns(context_, call.name) ? exit(ExprKind::Error, call.location)
                                              : error(call.location)};
  }
  if (call.name != word::Call && (call.qualifier || !call.argumentNames.empty()))
    return resolveOverloads(call);
  if (Expr* builtin = tryBuiltinOperator(*this, call)) return {builtin};
  if (Expr* converted = tryConversion(*this, call)) return {converted};
  if (call.name == word::Identical) return resolveIdentity(*this, call);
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

Expr* BodyChecker::construct(TypeId type, uint32_t variant, ArrayRef<Expr*> fields,
                             Location location) {
  FunctionId id = types_.nominalOf(type)->variants[variant].constructor;
  const ir::Function& constructor = context_.program.functions[id];
  Call call{.name = constructor.name, .location = location};
  for (Expr* field : fields) call.arguments.push_back({field});
  Candidate candidate{
      .function = id, .signature = &constructor.signature, .generics = constructor.generics};
  candidate.bindings.assign(types_[type].arguments);
  if (std::optional<Diagnostic> failure = meetBounds(*this, call, candidate))
    return report({nullptr, std::move(failure)}, location);
  return commit(call, candidate);
}

Resolution BodyChecker::resolveOverloads(const Call& call) {
  // What is declared beside a type replaces what would be generated, imported here or not.
  TypeId derivable = derivableType(types_, call);
  std::optional<Call> atHome;
  if (derivable) atHome.emplace(call).looksInHomePackages = true;
  SmallVector<Candidate, 4> ranked = calls_.rankCandidates(atHome ? *atHome : call);
  // What the compiler can generate fits exactly, so it comes before any conversion.
  if (derivable &&
      (ranked.empty() || ranked.front().rank.cost.conversions >
                             (types_.isCopyable(derivable) ? 0 : call.arguments.size())))
    return callDerived(*this, call, derivable);
  if (!ranked.empty()) return chooseBest(call, ranked);

  if (call.arguments.empty() && spelling(call.name) == "Ok") {
    Call withVoid = call;
    withVoid.arguments.push_back({nothing(call.location)});
    return resolveOverloads(withVoid);
  }
  if (call.name == word::Compare && call.arguments.size() == 2)
    return resolveComparison(*this, call);
  bool hasOther = call.name == word::NotEqual ||
                  (call.name >= word::LessOrEqual && call.name <= word::GreaterOrEqual);
  if (hasOther && call.arguments.size() == 2) {
    Resolution other = resolveByOtherOperator(*this, call);
    if (other.expr || !other.failure || other.failure->kind != ErrorKind::TypeNoOverload)
      return other;
  }
  recordFailedCall(call);
  if (context_.names.mayBeLost(call.name)) return {};
  return {nullptr, calls_.explainNoMatch(call, localNames())};
}

/// Takes the best candidate whose bounds are met. Each is tried from the same state, so the order
/// of their declarations does not matter.
Resolution BodyChecker::chooseBest(const Call& call, ArrayRef<Candidate> ranked) {
  auto conclude = [&](const Candidate& candidate, std::optional<Diagnostic> failure) {
    return failure ? Resolution{nullptr, std::move(failure)} : Resolution{commit(call, candidate)};
  };
  const Candidate* best = nullptr;
  std::optional<Diagnostic> firstFailure;
  for (const Candidate& untried : ranked) {
    if (best && best->rank < untried.rank) break;
    Trial trial(unit_);
    Candidate candidate = untried;
    std::optional<Diagnostic> failure = meetBounds(*this, call, candidate);
    bool isMet = !failure && !trial.hasErrors();
    bool hasRival =
        best || (&untried != &ranked.back() && std::next(&untried)->rank == untried.rank);
    if (unit_.undoneLambdas > limits::LambdaTrials) return {};
    if (ranked.size() == 1 || (isMet && !hasRival) || !trial.canUndo())
      return conclude(candidate, std::move(failure));
    if (&untried == &ranked.front() && !trial.hasErrors()) firstFailure = std::move(failure);
    trial.undo();
    if (!isMet) continue;
    if (best && (hasBrokenParameter(types_, *best) || hasBrokenParameter(types_, untried)))
      return {};
    if (best) return {nullptr, calls_.explainAmbiguity(call, *best, untried)};
    best = &untried;
  }
  if (unit_.undoneLambdas > limits::LambdaTrials) return {};
  if (!best && firstFailure) return {nullptr, std::move(firstFailure)};
  // The winner is tried again, for good. If there is none, the first is, to report its lambdas'
  // errors.
  Candidate chosen = best ? *best : ranked.front();
  std::optional<Diagnostic> failure = meetBounds(*this, call, chosen);
  return conclude(chosen, std::move(failure));
}

Expr* BodyChecker::commit(const Call& call, const Candidate& candidate) {
  Exprs operands;
  for (auto [position, argument, parameter] :
       llvm::enumerate(call.arguments, candidate.signature->parameters)) {
    TypeId type = calls_.instantiate(parameter.type.id, candidate);
    auto closure = candidate.closures.find(position);
    Expr* value = closure == candidate.closures.end() ? argument.expr : closure->second;
    operands.push_back(coerce(value ? value : check(argument.deferred, types_.unborrowed(type)),
                              type, argument.passing));
  }
  Exprs prelude;
  if (candidate.arrangement)
    operands = arrangeOperands(call, candidate, std::move(operands), prelude);
  TypeId result = calls_.instantiate(candidate.signature->result.id, candidate);
  recordCallee(call.nameLocation, candidate, result);
  Expr* expr = instruction(ir::Op::Call, result, call.location, operands,
                           calleeOf(call, candidate, candidate.function));
  if (candidate.function) {
    const ir::Function& function = context_.program.functions[candidate.function];
    context_.require(candidate.function);
    noteUse(candidate, calls_.fileOf(call));
    if (function.isUnsafe) requireUnsafe(call.location, format("calling `{0}`", function.name));
    if (std::optional<Diagnostic> error =
            checkBuiltinCall(types_, function, candidate, call.location))
      context_.diagnostics.report(std::move(*error));
    if (function.kind == ir::FunctionKind::Constructor) {
      expr->op = ir::Op::Construct;
      expr->detail = ir::Construction{function.position, &expr->detail.callee()};
    }
  }
  expr = sequence(prelude, expr);
  return types_[result].isRef() ? deref(expr, call.location) : expr;
}

/// `function` is the candidate's own, or one that shares its generics.
const ir::Callee* BodyChecker::calleeOf(const Call& call, const Candidate& candidate,
                                        FunctionId function) {
  Arena& arena = context_.program.arena;
  return arena.make(ir::Callee{.function = function,
                               .bound = candidate.bound,
                               .typeArguments = arena.copy(ArrayRef(candidate.bindings)),
                               .witnesses = arena.copy(ArrayRef(candidate.witnesses)),
                               .regions = arena.copy(ArrayRef(call.typeArgumentRegions))});
}

/// Puts the operands in the order of their parameters, with defaults for the rest. `prelude`
/// evaluates those that are written first, and in their own order.
Exprs BodyChecker::arrangeOperands(const Call& call, const Candidate& candidate, Exprs written,
                                   Exprs& prelude) {
  const Arrangement& arrangement = *candidate.arrangement;
  ArrayRef<ir::Parameter> parameters = arrangement.declared->parameters;
  bool isInOrder = llvm::equal(arrangement.positions, llvm::seq(written.size()));
  Exprs operands(parameters.size());
  for (auto [position, operand] : llvm::zip(arrangement.positions, written))
    operands[position] = isInOrder ? operand : move(prelude.emplace_back(temporary(operand)));
  for (auto [name, position] :
       llvm::zip(llvm::reverse(call.argumentNames), llvm::reverse(arrangement.positions))) {
    const ir::Parameter& parameter = parameters[position];
    bool isField =
        context_.program.functions[candidate.function].kind == ir::FunctionKind::Constructor;
    context_.record(name.location, {isField ? Entity::Kind::Field : Entity::Kind::Local,
                                    parameter.name, parameter.location, parameter.type.id,
                                    isField ? FunctionId() : candidate.function});
  }
  for (auto [operand, parameter] : llvm::zip(operands, parameters)) {
    if (operand) continue;
    context_.require(parameter.defaultValue);
    TypeId given = calls_.instantiate(
        context_.program.functions[parameter.defaultValue].signature.result.id, candidate);
    Expr* value = instruction(ir::Op::Call, given, call.location, {},
                              calleeOf(call, candidate, parameter.defaultValue));
    operand = coerce(value, calls_.instantiate(parameter.type.id, candidate), Passing::Argument);
  }
  return operands;
}

void BodyChecker::noteUse(const Candidate& candidate, FileId from) {
  if (!candidate.function) return;
  if (candidate.function != unit_.root)
    context_.functionSources.grow(candidate.function).isUsed = true;
  if (candidate.rank.distance >= Distance::Import)
    context_.names.noteUse(from, context_.program.functions[candidate.function].package);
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
  SmallVector<Candidate, 4> named = calls_.findCandidates(call);
  if (named.size() == 1)
    recordCallee(call.nameLocation, named.front(), named.front().signature->result.id);
}

} // namespace glen::sema
