// Lambdas, and calls of callable values.
#include "sema/body/body_checker.h"
#include "sema/calls/nested.h"
#include "support/limits.h"

namespace glen::sema {
namespace {

/// The captures of all the lambdas in a type.
size_t countHeld(const Unit& unit, TypeId id) {
  const ir::Type& type = unit.context.types[id];
  if (const Lambda* lambda = unit.lambdaOfType.lookup(type.nominal())) return lambda->heldCount;
  size_t count = 0;
  for (TypeId argument : type.arguments) count += countHeld(unit, argument);
  return count;
}

} // namespace

/// `source` is given for the body of a parallel loop.
Expr* BodyChecker::checkLambda(Node node, Variable* source) {
  Lambda& lambda = unit_.lambdas.emplace_back(
      Lambda{.syntax = node, .file = file_, .source = source, .isUnsafe = isUnsafe_});
  SmallVector<Symbol> hidden;
  findCaptures(source ? node[2] : node, hidden, lambda);
  if (source) lambda.captures.push_back({source});
  for (const Lambda::Capture& capture : lambda.captures)
    lambda.heldCount += 1 + countHeld(unit_, capture.variable->type);
  if (lambda.heldCount > limits::Captures) {
    unit_.lambdas.pop_back();
    return failed(
        ErrorKind::LimitSize, node.location(),
        format("this lambda holds more than {0} captured variables", limits::Captures),
        "a lambda holds a copy of each lambda that it names; make some of them functions");
  }

  syntax::Name name{intern(format("lambda#{0}", unit_.lambdas.size())), node.location()};
  ir::Nominal nominal{context_.declaration(name, file_)};
  nominal.kind = ir::NominalKind::Lambda;
  nominal.isParallelBody = source != nullptr;
  nominal.generics = function_.generics;
  nominal.variants.push_back({name.symbol});
  for (const Lambda::Capture& capture : lambda.captures) {
    Variable* variable = capture.variable;
    nominal.variants.front().fields.push_back(
        {variable->name, variable->location, {types_.borrow(variable->type), {}}});
  }
  lambda.type = NominalId(types_.nominals.size());
  TypeId type = nominal.self = types_.instance(lambda.type, function_.generics->parameters);
  types_.nominals.add(std::move(nominal));
  unit_.lambdaOfType[lambda.type] = &lambda;

  ir::Signature signature{.parameters = {{.type = {type, {}}}}};
  lambda.function =
      context_.program.functions.add(makeNested(*this, ir::FunctionKind::Lambda, name, signature));
  context_.program.functions[lambda.function].isParallelBody = source != nullptr;
  Expr* expr = make(ExprKind::Lambda, type, node.location());
  expr->lambda = &lambda;
  return expr;
}

/// `hidden` holds the names that the parameters of lambdas give another meaning.
void BodyChecker::findCaptures(Node node, SmallVector<Symbol>& hidden, Lambda& lambda) {
  if (!node) return;
  if (node.is(NodeKind::Name) && !llvm::is_contained(hidden, node.symbol())) {
    Variable* variable = variables_.lookup(node.symbol());
    if (!variable || llvm::is_contained(lambda.named, variable)) return;
    lambda.named.push_back(variable);
    Variable* closure = variable->closure;
    lambda.captures.push_back(
        {variable, closure ? useVariable(variable, node.location()) : nullptr});
    if (closure && !lambda.positionOf(closure)) lambda.captures.push_back({closure});
    return;
  }
  size_t hiddenBefore = hidden.size();
  if (node.is(NodeKind::Lambda)) {
    for (Node parameter : node.children(1))
      if (parameter.is(NodeKind::Binding)) hidden.push_back(parameter.symbol());
  }
  // A method's name is never a local's.
  for (Node child : node.children(node.is(NodeKind::MethodCall) ? 1 : 0))
    findCaptures(child, hidden, lambda);
  hidden.truncate(hiddenBefore);
}

Resolution BodyChecker::resolveCallable(const Call& call) {
  Expr* callee = call.arguments.empty() ? nullptr : call.arguments.front().expr;
  const ir::Type& type = types_[callee ? callee->type : ir::ErrorType];
  Lambda* lambda = unit_.lambdaOfType.lookup(type.nominal());
  bool isFunctionValue = callee && types_.isFunctionType(types_.unborrowed(callee->type));
  bool isCPointer = callee && types_.isCFunction(callee->type);
  if ((lambda || isFunctionValue || isCPointer) && !call.argumentNames.empty()) {
    return {nullptr, Diagnostic{ErrorKind::TypeArgumentName, call.argumentNames.front().location,
                                "a lambda or a function value takes its arguments by position"}};
  }
  if (lambda) return callLambda(call, *lambda);
  if (isFunctionValue) return callFunctionValue(call, types_.unborrowed(callee->type));
  if (isCPointer) return callCPointer(call, callee->type);
  if (type.kind != TypeKind::FunctionName) return resolveOverloads(call);

  Call named = call;
  named.name = Symbol(type.payload);
  named.arguments.erase(named.arguments.begin());
  named.seenFrom = FileId(types_[type.element()].payload);
  Resolution resolution = resolve(named);
  if (resolution.expr && !callee->isPlace())
    resolution.expr = sequence(callee, toValue(resolution.expr));
  return resolution;
}

/// A call of the one function of the type's interface.
Resolution BodyChecker::callFunctionValue(const Call& call, TypeId type) {
  ArrayRef<TypeId> arguments = types_[type].arguments;
  if (call.arguments.size() != arguments.size()) {
    return {nullptr, Diagnostic{ErrorKind::TypeNoOverload, call.location,
                                format("{0} takes {1} argument{2}, not {3}", quoted(type),
                                       arguments.size() - 1, arguments.size() == 2 ? "" : "s",
                                       call.arguments.size() - 1)}};
  }
  FunctionId id = types_.nominalOf(type)->methods.front();
  const ir::Function& method = context_.program.functions[id];
  // A `ref` is no type argument that inference could find, so it works on the concrete signature.
  ir::Signature signature =
      types_.substitute(method.signature, {method.generics->parameters, arguments});
  Candidate candidate{.function = id, .signature = &signature, .generics = context_.noGenerics};
  Diagnostic why{};
  if (!calls_.fit(call, candidate, {}, &why)) return {nullptr, why};
  candidate.bindings.assign(arguments);
  return {commit(call, candidate)};
}

Resolution BodyChecker::callLambda(Call call, Lambda& lambda) {
  size_t count = lambda.parameterCount();
  if (call.arguments.size() - 1 != count) {
    return {nullptr, Diagnostic{ErrorKind::TypeNoOverload, call.location,
                                format("the lambda takes {0} argument{1}, not {2}", count,
                                       count == 1 ? "" : "s", call.arguments.size() - 1)}
                         .note(lambda.syntax.location(), "the lambda is here")};
  }
  if (lambda.progress == Progress::Started) {
    return {
        nullptr,
        Diagnostic{ErrorKind::TypeCannotInfer, call.location, "a lambda cannot call itself"}.help(
            "write it as a function")};
  }
  if (lambda.progress == Progress::NotStarted) {
    // Whether one call uses the result says nothing of the next, but a bound speaks for all calls.
    bool isBound = function_.kind == ir::FunctionKind::Adapter ||
                   (function_.kind == ir::FunctionKind::Closure && !body_.lambda);
    SmallVector<ir::Parameter> given;
    for (Argument& argument : llvm::drop_begin(call.arguments)) {
      Node written = lambda.source ? Node() : lambda.syntax[given.size() + 1];
      bool isTyped = written.is(NodeKind::Binding) && written[0];
      if (!argument.expr && !isTyped) argument.expr = check(argument.deferred);
      bool isCopy = isBound && argument.expr->kind == ExprKind::Variable &&
                    argument.expr->variable->copyOrigin == CopyOrigin::Parameter;
      given.push_back({.type = {valueType(argument), {}}, .isDisguisedCopy = isCopy});
    }
    BodyChecker(unit_, lambda.function, lambda.file)
        .checkLambdaBody(lambda, given,
                         isBound || call.expected != ir::VoidType ? call.expected : TypeId());
  }
  const ir::Function& function = context_.program.functions[lambda.function];
  Candidate candidate{.function = lambda.function,
                      .signature = &function.signature,
                      .generics = context_.noGenerics};
  Diagnostic why{};
  if (!calls_.fit(call, candidate, {}, &why))
    return {nullptr, why.note(lambda.syntax.location(), "the lambda is here")};
  return {commit(call, candidate)};
}

void BodyChecker::declareLambdaParameters(Lambda& lambda, ArrayRef<ir::Parameter> given,
                                          Exprs& statements) {
  for (Variable* variable : lambda.named) bringIntoScope(variable);
  for (auto [index, passed] : llvm::enumerate(given)) {
    Node pattern = lambda.source ? Node() : lambda.syntax[index + 1];
    bool isNamed = pattern.is(NodeKind::Binding);
    ir::Parameter parameter{.name = isNamed ? pattern.symbol() : Symbol(),
                            .location = pattern ? pattern.location() : function_.location,
                            .type = passed.type,
                            .isScoped = isNamed && pattern.has(NodeFlag::Scoped)};
    if (isNamed && pattern[0]) parameter.type = resolver_.resolveDeclared(pattern[0]);
    Node written = isNamed ? pattern[0] : Node();
    parameter.isLive = TypeResolver::declaresLive(written, types_[parameter.type.id]);
    parameter.isDisguisedCopy =
        passed.isDisguisedCopy || TypeResolver::disguisesCopy(written, types_[parameter.type.id]);
    function_.signature.parameters.push_back(parameter);
  }
  declareParameters();
  if (!lambda.source)
    bindLambdaPatterns(lambda, ArrayRef(body_.parameters).drop_front(), statements);
}

void BodyChecker::bindLambdaPatterns(const Lambda& lambda, ArrayRef<Variable*> parameters,
                                     Exprs& statements) {
  for (auto [parameter, pattern] : llvm::zip(parameters, lambda.syntax.children(1))) {
    if (pattern.is(NodeKind::Binding)) continue;
    Expr* value = toValue(useVariable(parameter, pattern.location()));
    bindIrrefutable(pattern, subjectOf(value, statements), parameter->copyOrigin, statements);
  }
}

/// Gives the whole body, which starts with `bindings`.
Expr* BodyChecker::checkLambdaResult(Lambda& lambda, TypeId expected, ArrayRef<Expr*> bindings) {
  lambda.progress = Progress::Started;
  unit_.checkedLambdas.push_back(&lambda);
  Expr* value = lambda.source ? checkParallelIteration(lambda, expected)
                              : checkResult(lambda.syntax[0], expected);
  if (!resultType_ && expected && convert(value, expected, Passing::Stored)) resultType_ = expected;
  if (resultType_ == ir::VoidType) value = discard(value);
  lambda.progress = Progress::Finished;
  return block(sequence(bindings, nothing(function_.location)), value);
}

Expr* BodyChecker::checkOwningLambda(Lambda& lambda, size_t self) {
  body_.lambda = &lambda;
  lambda.isOwning = true;
  isUnsafe_ = lambda.isUnsafe;
  std::vector<ir::Parameter>& declared = function_.signature.parameters;
  for (auto [index, pattern] : llvm::enumerate(lambda.syntax.children(1))) {
    ir::Parameter& parameter = declared[index < self ? index : index + 1];
    parameter.location = pattern.location();
    if (!pattern.is(NodeKind::Binding)) continue;
    parameter.name = pattern.symbol();
    TypeId written = pattern[0] ? resolver_.resolveDeclared(pattern[0]).id : parameter.type.id;
    if (written != parameter.type.id && written != ir::ErrorType)
      fail(ErrorKind::TypeMismatch, pattern[0].location(),
           format("expected {0}, but this parameter is {1}", quoted(parameter.type.id),
                  quoted(written)));
  }
  declareParameters();
  SmallVector<Variable*, 4> parameters = body_.parameters;
  parameters.erase(parameters.begin() + self);
  Exprs bindings;
  bindLambdaPatterns(lambda, parameters, bindings);
  return checkLambdaResult(lambda, resultType_, bindings);
}

void BodyChecker::checkLambdaBody(Lambda& lambda, ArrayRef<ir::Parameter> given, TypeId expected) {
  body_.lambda = &lambda;
  isUnsafe_ = lambda.isUnsafe;
  // A bound fixes the result. A direct call only offers a hint, which cannot serve a `return`.
  resultType_ = {};
  Exprs bindings;
  declareLambdaParameters(lambda, given, bindings);
  bool hasExit = false;
  syntax::forEachNode(lambda.syntax, [&](Node node) {
    hasExit |= node.is(NodeKind::Return) || node.is(NodeKind::Try);
  });
  if (hasExit || expected == ir::VoidType) resultType_ = expected;
  finish(checkLambdaResult(lambda, expected, bindings));
  function_.signature.result.id = resultType_ ? resultType_ : ir::NeverType;
  const ir::Type& result = types_[function_.signature.result.id];
  function_.signature.isResultLive = result.isRef() || result.isSpan();
  if (result.isRef() && types_.isView(result.element()))
    fail(ErrorKind::EscapeRefToView, function_.location, "a `ref` to a view cannot be a result");
}

void BodyChecker::checkUncalledLambdas(Unit& unit) {
  // Checking one lambda may add others.
  for (size_t index = 0; index < unit.lambdas.size(); ++index) {
    Lambda& lambda = unit.lambdas[index];
    if (lambda.progress != Progress::NotStarted || lambda.source) continue;
    auto isTyped = [](Node parameter) { return parameter.is(NodeKind::Binding) && parameter[0]; };
    if (llvm::all_of(lambda.syntax.children(1), isTyped)) {
      SmallVector<ir::Parameter> written(lambda.syntax.size() - 1, {.type = {ir::ErrorType, {}}});
      BodyChecker(unit, lambda.function, lambda.file).checkLambdaBody(lambda, written, {});
    } else if (!unit.isPoisoned && unit.context.diagnostics.count() == unit.errorsBefore) {
      unit.context.diagnostics
          .error(ErrorKind::TypeCannotInfer, lambda.syntax.location(),
                 "this lambda is never called, so its parameters have no types")
          .help("write them, as in `(x int) => ..`");
    }
  }
}

} // namespace glen::sema
