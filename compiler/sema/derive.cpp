// The `==`, `<`, `hash` and `str` that inline types get from their parts.
#include "sema/body_checker.h"
#include "support/limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {

/// The type for which the call's function could be generated, if any.
TypeId BodyChecker::derivableType(const Call& call) {
  bool isBinary = call.name == word::Equal || call.name == word::Less;
  if (!isBinary && call.name != word::Hash && call.name != word::Str) return {};
  if (call.arguments.size() != (isBinary ? 2 : 1) || !call.typeArguments.empty()) return {};
  auto typeOfArgument = [&](const Argument& argument) {
    if (!argument.expr) return TypeId();
    const ir::Type& type = types_[argument.expr->type];
    return types_.unborrowed(type.isRef() ? type.element() : argument.expr->type);
  };
  TypeId type = typeOfArgument(call.arguments.front());
  if (!type || type != typeOfArgument(call.arguments.back())) return {};
  if (types_.is(type, TypeKind::Tuple)) return type;
  bool isInline = types_.is(type, TypeKind::FixedArray) || types_.is(type, ir::NominalKind::Enum) ||
                  types_.is(type, ir::NominalKind::InlineStruct);
  return isInline && call.name != word::Less ? type : TypeId();
}

Resolution BodyChecker::resolveDerived(Call& call, TypeId type) {
  ir::Signature signature;
  signature.parameters.assign(call.arguments.size(), {.type = {types_.borrow(type), {}}});
  signature.result.id = call.name == word::Hash ? ir::U64Type : ir::BoolType;
  if (call.name == word::Str) signature.result.id = ir::StrType;
  ir::Function derived =
      makeNested(ir::FunctionKind::Derived, {call.name, call.location}, signature);
  Context::GeneratedKey key = keyOf(derived, file_);
  auto known = context_.generated.find(key);
  FunctionId id = known == context_.generated.end() ? FunctionId() : known->second;
  if (!id && (context_.resolutionDepth > limits::ResolutionDepth ||
              types_[type].parts > limits::TypeParts)) {
    return {nullptr, Diagnostic{ErrorKind::LimitInstantiation, call.location,
                                format("generating `{0}` here needs ever more types", call.name)}};
  }
  if (!id) {
    // A type may reach itself through a list, so the function is known before its body is.
    id = context_.program.functions.add(std::move(derived));
    size_t firstKey = unit_.generatedKeys.size();
    remember(key, id);
    llvm::SaveAndRestore depth(context_.resolutionDepth, context_.resolutionDepth + 1);
    llvm::SaveAndRestore inProgress(unit_.adaptersInProgress, {});
    BodyChecker checker(unit_, id, file_);
    checker.lookInHomePackages();
    if (Resolution body = checker.deriveBody(type); !body.expr) {
      for (; unit_.generatedKeys.size() > firstKey; unit_.generatedKeys.pop_back())
        context_.generated.erase(unit_.generatedKeys.back());
      if (body.failure)
        body.failure->note({},
                           format("{0} gets its `{1}` from its parts", quoted(type), call.name));
      return body;
    }
  }
  Exprs arguments;
  for (const Argument& argument : call.arguments)
    arguments.push_back(coerce(argument.expr, types_.borrow(type), argument.passing));
  return {callPlain(id, arguments, call.location)};
}

Resolution BodyChecker::deriveBody(TypeId type) {
  declareParameters();
  Expr* body = nullptr;
  if (function_.name == word::Equal)
    body = deriveEqual(type);
  else if (function_.name == word::Less)
    body = deriveLess(type);
  else if (function_.name == word::Hash)
    body = deriveHash(type);
  else
    body = deriveText(type);
  if (derivationFailure_) return std::move(*derivationFailure_);
  finish(body);
  return {body};
}

/// Calls a function on parts. If there is none, records why, and gives a stand-in.
Expr* BodyChecker::callOnParts(Symbol name, ArrayRef<Expr*> parts, TypeId result) {
  if (derivationFailure_) return constant({}, result, function_.location);
  Call call{.name = name, .location = function_.location, .expected = result};
  for (Expr* part : parts) call.arguments.push_back({part, Passing::Operand});
  Resolution resolution = resolve(call);
  if (resolution.expr) return coerce(resolution.expr, result);
  derivationFailure_ = std::move(resolution);
  return constant({}, result, function_.location);
}

/// Gives a statement that runs `visit` on each part of the parameters, taken side by side.
/// For an enum they must hold the same variant. `void` parts are passed over.
Expr* BodyChecker::forEachPart(TypeId type, PartVisitor visit) {
  Location location = function_.location;
  auto partsAt = [&](llvm::function_ref<Expr*(Expr*)> select) {
    Exprs parts;
    for (Variable* parameter : body_.parameters)
      parts.push_back(select(place(parameter, location)));
    return parts;
  };
  Expr* first = place(body_.parameters.front(), location);
  if (types_.is(type, TypeKind::FixedArray)) {
    return countedLoop(integer(0, ir::IntType, location), length(first), [&](Expr* index) {
      Expr* isFirst = compute(ir::Operation::Equal, ir::BoolType, location,
                              {index, integer(0, ir::IntType, location)});
      return visit(partsAt([&](Expr* whole) { return element(whole, index, location); }), isFirst);
    });
  }
  return forEachVariant(type, [&](uint32_t variant) {
    Exprs statements;
    for (auto [index, part] : llvm::enumerate(types_.fields(type, variant))) {
      if (part == ir::VoidType) continue;
      Exprs parts = partsAt([&](Expr* whole) { return field(whole, index, location, variant); });
      statements.push_back(visit(parts, boolean(statements.empty(), location)));
    }
    return block(statements, nothing(location));
  });
}

/// Gives what `visit` makes for the variant that the first parameter holds.
Expr* BodyChecker::forEachVariant(TypeId type, llvm::function_ref<Expr*(uint32_t)> visit) {
  const ir::Nominal* nominal = types_.nominalOf(type);
  if (nominal && nominal->variants.empty()) return nothing(function_.location);
  auto last = static_cast<uint32_t>(nominal ? nominal->variants.size() - 1 : 0);
  Expr* rest = visit(last);
  for (uint32_t variant : llvm::reverse(llvm::seq(last)))
    rest = branch(holdsVariant(place(body_.parameters.front(), function_.location), variant),
                  visit(variant), rest);
  return rest;
}

Expr* BodyChecker::returnIf(Expr* condition, bool result) {
  Location location = function_.location;
  return branch(condition, exit(ExprKind::Return, location, boolean(result, location)),
                nothing(location));
}

Expr* BodyChecker::tagOf(size_t parameter) {
  return access(ir::Op::Tag, ir::IntType, place(body_.parameters[parameter], function_.location));
}

Expr* BodyChecker::deriveEqual(TypeId type) {
  Location location = function_.location;
  Exprs statements;
  if (types_.is(type, ir::NominalKind::Enum))
    statements.push_back(returnIf(
        compute(ir::Operation::NotEqual, ir::BoolType, location, {tagOf(0), tagOf(1)}), false));
  statements.push_back(forEachPart(type, [&](ArrayRef<Expr*> parts, Expr*) {
    return returnIf(negate(callOnParts(word::Equal, parts, ir::BoolType)), false);
  }));
  return block(statements, boolean(true, location));
}

Expr* BodyChecker::deriveLess(TypeId type) {
  Expr* compare = forEachPart(type, [&](ArrayRef<Expr*> parts, Expr*) {
    return sequence(returnIf(callOnParts(word::Less, parts, ir::BoolType), true),
                    returnIf(callOnParts(word::Less, {parts[1], parts[0]}, ir::BoolType), false));
  });
  return block(compare, boolean(false, function_.location));
}

Expr* BodyChecker::deriveHash(TypeId type) {
  Location location = function_.location;
  bool isEnum = types_.is(type, ir::NominalKind::Enum);
  Expr* hash = temporary(integer(0, ir::U64Type, location));
  auto mixIn = [&](Expr* part) {
    Expr* partHash = callOnParts(word::Hash, part, ir::U64Type);
    return store(hash, callLibrary("combineHash", {borrow(hash), partHash}, location), location);
  };
  Expr* start = isEnum ? mixIn(tagOf(0)) : nothing(location);
  Expr* mix = forEachPart(type, [&](ArrayRef<Expr*> parts, Expr*) { return mixIn(parts.front()); });
  return sequence({hash, start, mix}, borrow(hash));
}

Expr* BodyChecker::deriveText(TypeId type) {
  Location location = function_.location;
  const ir::Nominal* nominal = types_.nominalOf(type);
  bool isArray = types_.is(type, TypeKind::FixedArray);
  Expr* text = temporary(string(isArray ? "[" : "(", location));
  auto append = [&](Expr* piece) {
    return store(text, callLibrary("+", {borrow(text), piece}, location), location);
  };
  Expr* name = !nominal ? nothing(location) : forEachVariant(type, [&](uint32_t variant) {
    return store(text, string(format("{0}(", nominal->variants[variant].name), location), location);
  });
  Expr* show = forEachPart(type, [&](ArrayRef<Expr*> parts, Expr* isFirst) {
    return sequence(branch(isFirst, nothing(location), append(string(", ", location))),
                    append(callOnParts(word::Str, parts, ir::StrType)));
  });
  return sequence({text, name, show, append(string(isArray ? "]" : ")", location))}, borrow(text));
}

} // namespace glen::sema
