// Pointers to C functions, and variadic calls. Each such call gets an extern of its own, so later
// stages see only an ordinary call of C.
#include "sema/body/body_checker.h"
#include "sema/calls/nested.h"
#include "sema/declare/c_types.h"

namespace glen::sema {
namespace {

ir::Parameter parameterOf(const ir::Types& types, TypeId type, Location location) {
  return {.location = location,
          .type = {type, {}},
          .isLive = types[type].isRef() || types[type].isSpan()};
}

ir::Signature signatureOf(const ir::Types& types, TypeId pointer, Location location) {
  ArrayRef<TypeId> parts = types.partsOfFunction(pointer);
  ir::Signature signature{.result = {parts.back(), {}}};
  for (TypeId part : parts.drop_back())
    signature.parameters.push_back(parameterOf(types, part, location));
  signature.isResultLive = parameterOf(types, parts.back(), location).isLive;
  return signature;
}

} // namespace

/// The pointer leads to an adapter, which chooses the overload as one for a bound does.
Expr* BodyChecker::makeCPointer(Expr* callable, TypeId type) {
  Location location = callable->location;
  if (callable->kind == ExprKind::Lambda && !callable->lambda->named.empty()) {
    return failed(ErrorKind::TypeMismatch, location,
                  format("a C function has no room for `{0}`, which this lambda names",
                         callable->lambda->named.front()->name),
                  "have C pass it back as an argument, in a `Handle` if it is not plain");
  }
  ir::Function adapter = makeNested(*this, ir::FunctionKind::Lambda, {intern("callback"), location},
                                    signatureOf(types_, type, location));
  adapter.kind = ir::FunctionKind::Adapter;
  // To call through the pointer is unsafe, so what it leads to may be.
  adapter.isUnsafe = true;
  FunctionId id = context_.program.functions.add(std::move(adapter));
  BodyChecker body(unit_, id, file_);
  Call call = body.forwardingCall(word::Call);
  call.arguments.insert(call.arguments.begin(), {callable, Passing::Receiver});
  if (std::optional<Diagnostic> failure = body.finishForwarding(call).failure) {
    failure->message = format("this is no {0}: {1}", quoted(type), failure->message);
    return report({nullptr, std::move(failure)}, location);
  }
  return callWithWitness("addressOfFunction", type, {}, id, location);
}

Resolution BodyChecker::callCPointer(const Call& call, TypeId type) {
  ir::Function function{{context_.declaration({intern(types_.name(type)), call.location}, file_)}};
  function.signature = signatureOf(types_, type, call.location);
  std::vector<ir::Parameter>& parameters = function.signature.parameters;
  if (call.arguments.size() - 1 != parameters.size()) {
    return {nullptr,
            Diagnostic{ErrorKind::TypeNoOverload, call.location,
                       format("{0} takes {1} argument{2}, not {3}", quoted(type), parameters.size(),
                              parameters.size() == 1 ? "" : "s", call.arguments.size() - 1)}};
  }
  parameters.insert(parameters.begin(), parameterOf(types_, type, call.location));
  function.callsPointer = true;
  return callExtern(call, std::move(function));
}

/// Null unless `call` gives a variadic function more arguments than it declares.
Expr* BodyChecker::checkVariadicCall(Call& call) {
  auto takesMore = [&](FunctionId id) {
    const ir::Function& function = context_.program.functions[id];
    return function.fixedParameters && *function.fixedParameters < call.arguments.size();
  };
  if (!context_.variadicNames.contains(call.name) || !call.argumentNames.empty()) return nullptr;
  for (const Candidate& candidate : calls_.findCandidates(call)) {
    if (!candidate.function || !takesMore(candidate.function)) continue;
    noteUse(candidate, file_);
    recordCallee(std::exchange(call.nameLocation, {}), candidate, candidate.signature->result.id);
    ir::Function function{
        static_cast<const ir::Prototype&>(context_.program.functions[candidate.function])};
    for (Argument& argument : llvm::drop_begin(call.arguments, *function.fixedParameters)) {
      argument = {promote(argument)};
      function.signature.parameters.push_back(
          parameterOf(types_, argument.expr->type, call.location));
    }
    return report(callExtern(call, std::move(function)), call.location);
  }
  return nullptr;
}

/// Applies C's default argument promotions.
Expr* BodyChecker::promote(const Argument& argument) {
  Expr* value = toValue(argument.expr ? argument.expr : check(argument.deferred));
  Location location = value->location;
  const ir::Type& type = types_[value->type];
  if (value->type == ir::BoolType)
    return branch(value, integer(1, ir::IntType, location), integer(0, ir::IntType, location));
  if (value->type == ir::F32Type || (type.isInteger() && type.bits() < types_[ir::IntType].bits()))
    return instruction(ir::Op::Convert, type.isFloat() ? ir::FloatType : ir::IntType, location,
                       value);
  std::optional<Diagnostic> error = checkCType(types_, value->type, location);
  bool isUnknown =
      types_.is(value->type, TypeKind::Parameter) || types_.is(value->type, TypeKind::FunctionName);
  if (!error && (isUnknown || type.isSpan()))
    error = {ErrorKind::TypeCType, location,
             format("{0} cannot be a variadic argument", quoted(value->type))};
  if (error && value->type == ir::StrType)
    error->help("keep `cString(text)` in a local, and pass its `pointer()`");
  return error ? report({nullptr, std::move(error)}, location) : value;
}

/// Declares `function` for this one call. It takes the type parameters that are in scope.
Resolution BodyChecker::callExtern(const Call& call, ir::Function function) {
  function.kind = ir::FunctionKind::Extern;
  function.isUnsafe = true;
  function.generics =
      function_.generics->parameters.empty()
          ? context_.noGenerics
          : context_.program.addGenerics({.parameters = function_.generics->parameters});
  FunctionId id = context_.program.functions.add(std::move(function));
  const ir::Function& declared = context_.program.functions[id];
  Candidate candidate{
      .function = id, .signature = &declared.signature, .generics = context_.noGenerics};
  Diagnostic why{};
  if (!calls_.fit(call, candidate, {}, &why)) return {nullptr, why};
  candidate.bindings.assign(declared.generics->parameters);
  return {commit(call, candidate)};
}

} // namespace glen::sema
