// A body's parameters, variables and errors.
#include "sema/body/body_checker.h"

#include "sema/body/closures.h"
#include "sema/declare/type_rules.h"
#include "support/internal_error.h"
#include "syntax/parse.h"

namespace glen::sema {

namespace {

void checkDefault(Context& context, FunctionId id, const FunctionSource& source) {
  Unit unit(context, id);
  BodyChecker checker(unit, id, source.file);
  checker.finish(checker.checkAs(source.value, checker.resultType()));
  unit.finish();
}

} // namespace

void checkBody(Context& context, FunctionId id) {
  FunctionSource source = context.functionSources[id];
  WorkingOn working(context.program.functions[id].location);
  if (source.value) return checkDefault(context, id, source);
  Node body =
      syntax::bodyOf(*source.syntax, context.input.files[source.file].syntax, context.diagnostics);
  if (!body) return;
  Unit unit(context, id);
  BodyChecker checker(unit, id, source.file);
  checker.declareParameters();
  checker.checkFunctionBody(body, source.syntax->end);
  unit.finish();
}

void Unit::finish() {
  BodyChecker::checkUncalledLambdas(*this);
  auto isSound = [&] { return !isPoisoned && context.diagnostics.count() == errorsBefore; };
  assert((!isPoisoned || !context.diagnostics.empty()) && "poison comes only from an error");
  if (!isPoisoned) moveWhatClosuresSet(*this);
  if (isSound()) settleCaptures(*this);
  if (!isSound()) return;
  if (!context.program.isLibrary(context.program.functions[root])) warnOfUnusedLocals(*this);
  for (const TypedBody& body : bodies)
    context.program.functions[body.function].body = writeBody(context, body);
}

BodyChecker::BodyChecker(Unit& unit, FunctionId function, FileId file)
    : Converter(unit, function), file_(file), calls_(unit, function, file),
      resolver_(context_, file, *function_.generics), body_{function},
      resultType_(function_.signature.result.id), isUnsafe_(function_.isUnsafe) {}

BodyChecker::NameScope::NameScope(BodyChecker& checker)
    : checker_(checker), firstHidden_(checker.hidden_.size()) {
  ++checker.scopeDepth_;
}

BodyChecker::NameScope::~NameScope() {
  --checker_.scopeDepth_;
  while (checker_.hidden_.size() > firstHidden_) {
    auto [name, variable] = checker_.hidden_.pop_back_val();
    checker_.variables_[name] = variable;
  }
}

void BodyChecker::declareParameters() {
  for (const ir::Parameter& parameter :
       ArrayRef(function_.signature.parameters).drop_front(body_.parameters.size())) {
    Variable* variable = makeVariable(parameter.name, parameter.location, parameter.type.id);
    variable->isScoped = parameter.isScoped;
    if (parameter.isDisguisedCopy) variable->copyOrigin = CopyOrigin::Parameter;
    Variable* other = variables_.lookup(parameter.name);
    if (other && other->owner == id_) {
      fail(ErrorKind::NameDuplicate, parameter.location,
           format("two parameters are named `{0}`", parameter.name));
    }
    bringIntoScope(variable);
    body_.parameters.push_back(variable);
  }
}

void BodyChecker::checkFunctionBody(Node body, Location end) {
  Expr* value = check(body, resultType_);
  bool needsResult = resultType_ != ir::VoidType && !types_[resultType_].hasError;
  if (value->type == ir::VoidType && needsResult) {
    bool endsInExpression = body.size() > 0 && !body.last().is(NodeKind::Declaration);
    value = failed(ErrorKind::TypeMissingResult, end,
                   format("this function can end without giving its {0}", quoted(resultType_)),
                   endsInExpression ? "add a `return`, or leave out the `;` after the result" : "");
  }
  if (resultType_ == ir::VoidType) value->location = end;
  finish(value);
}

void BodyChecker::finish(Expr* result) {
  body_.root = returnValue(result, result->location);
  for (auto& [leave, makeValue] : waitingExits_)
    *leave = *returnValue(makeValue(), leave->location);
  unit_.bodies.push_back(body_);
}

Diagnostic& BodyChecker::fail(ErrorKind kind, Location location, std::string message) {
  return context_.diagnostics.error(kind, location, std::move(message));
}

Expr* BodyChecker::failed(ErrorKind kind, Location location, std::string message,
                          std::string help) {
  fail(kind, location, std::move(message)).help(std::move(help));
  return error(location);
}

Expr* BodyChecker::report(Resolution resolution, Location location) {
  if (resolution.failure) context_.diagnostics.report(std::move(*resolution.failure));
  return resolution.expr ? resolution.expr : error(location);
}

Variable* BodyChecker::makeVariable(Symbol name, Location location, TypeId type) {
  if (types_[type].hasError) unit_.isPoisoned = true;
  Variable* variable = unit_.arena.make(Variable{name, location, type, id_});
  context_.record(location, describeVariable(*variable));
  return variable;
}

Variable* BodyChecker::declareVariable(Symbol name, Location location, TypeId type) {
  Variable* other = variables_.lookup(name);
  bool mayHide = scopeDepth_ == 1 && llvm::is_contained(body_.parameters, other);
  if (other && !mayHide) {
    fail(ErrorKind::NameRedeclared, location, format("`{0}` is already declared", name))
        .note(other->location, "its declaration is here")
        .help(other->copyOrigin == CopyOrigin::None
                  ? format("to change it, write `set {0} = ..`", name)
                  : "give this one another name");
  }
  Variable* variable = makeVariable(name, location, type);
  bringIntoScope(variable);
  return variable;
}

void BodyChecker::bringIntoScope(Variable* variable) {
  if (variable->name)
    hidden_.emplace_back(variable->name, std::exchange(variables_[variable->name], variable));
}

SmallVector<Symbol> BodyChecker::localNames() const {
  return llvm::to_vector(llvm::make_first_range(hidden_));
}

void BodyChecker::requireUnsafe(Location location, StringRef what) {
  if (isUnsafe_) return;
  fail(ErrorKind::UnsafeOperation, location, format("{0} is unsafe", what))
      .help("put it inside `unsafe { }`, or in an `unsafe func`");
}

TypeId BodyChecker::validated(TypeId type, Location location) {
  std::optional<Diagnostic> problem = checkFormation(types_, type, location);
  if (problem) context_.diagnostics.report(std::move(*problem));
  return problem ? ir::ErrorType : type;
}

Expr* BodyChecker::coerce(Expr* expr, TypeId type, Passing passing) {
  TypeId target = types_.unborrowed(type);
  if (makesCPointer(expr, type)) return makeCPointer(expr, type);
  if (needsBuilding(expr, type) && convert(expr, type, passing)) {
    expr = expr->isBracketLiteral
               ? buildCollection(expr, target)
               : report(makeClosure(*this, expr, {.interface = target, .isLent = target != type}),
                        expr->location);
  }
  if (Expr* converted = convert(expr, type, passing)) return converted;
  return report({nullptr, explainMismatch(expr, type, passing)}, expr->location);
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

Resolution BodyChecker::finishForwarding(const Call& call) {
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
  if (!convert(result, resultType_, Passing::Stored)) {
    return {nullptr, Diagnostic{ErrorKind::TypeMismatch, call.location,
                                format("the result is {0}", quoted(toValue(result)->type))}};
  }
  finish(result);
  return {made};
}

} // namespace glen::sema
