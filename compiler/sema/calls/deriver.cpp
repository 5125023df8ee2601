#include "sema/calls/deriver.h"

#include "sema/calls/nested.h"
#include "support/limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

/// Writes the body of one derived function.
class Deriver : ExprBuilder {
public:
  Deriver(Unit& unit, FunctionId function, FileId file)
      : ExprBuilder(unit), body_(unit, function, file), location_(body_.function().location) {}

  Resolution derive(TypeId type);

private:
  using PartVisitor = llvm::function_ref<Expr*(ArrayRef<Expr*> parts, Expr* isFirst)>;

  Expr* callOnParts(Symbol name, ArrayRef<Expr*> parts, TypeId result);
  Expr* forEachPart(TypeId type, PartVisitor visit);
  Expr* forEachVariant(TypeId type, llvm::function_ref<Expr*(uint32_t)> visit);
  Expr* returnIf(Expr* condition, bool result);
  Expr* tagOf(size_t parameter);
  Expr* deriveEqual(TypeId type);
  Expr* deriveLess(TypeId type);
  Expr* compareNumbers(size_t count);
  Expr* deriveHash(TypeId type);
  Expr* deriveText(TypeId type);
  Expr* deriveClone(TypeId type);
  Expr* deriveToEnum(TypeId type);
  bool goesByIdentity(const Expr* part) const;
  void blameField(Diagnostic& failure, const Expr* part) const;

  BodyChecker body_;
  Location location_;
  /// The type that the function is for.
  TypeId whole_;
  /// The first part that lacks what it needs.
  std::optional<Resolution> failure_;
};

Resolution Deriver::derive(TypeId type) {
  body_.declareParameters();
  Symbol name = body_.function().name;
  whole_ = type;
  Expr* result = nullptr;
  if (name == word::Clone)
    result = deriveClone(type);
  else if (name == word::ToEnum)
    result = deriveToEnum(type);
  else if (name == word::Equal)
    result = deriveEqual(type);
  else if (name == word::Less)
    result = deriveLess(type);
  else if (name == word::Hash)
    result = deriveHash(type);
  else
    result = deriveText(type);
  if (failure_) return std::move(*failure_);
  body_.finish(result);
  return {result};
}

/// A type that asks for a function by `#!Derive` takes its references as they are.
bool Deriver::goesByIdentity(const Expr* part) const {
  const ir::Nominal* nominal = types_.nominalOf(whole_);
  if (!nominal || !llvm::is_contained(nominal->derived, body_.function().name) ||
      part->kind != ExprKind::Field)
    return false;
  TypeId declared = types_.project(whole_, part->part);
  return types_.isReference(declared) || types_.is(declared, TypeKind::Weak);
}

/// Calls a function on parts. If there is none, records why, and gives a stand-in.
Expr* Deriver::callOnParts(Symbol name, ArrayRef<Expr*> parts, TypeId result) {
  if (failure_) return constant({}, result, location_);
  if (goesByIdentity(parts.front()) && name != word::Str) {
    if (name == word::Equal)
      return compute(ir::Operation::Equal, result, location_, {borrow(parts[0]), borrow(parts[1])});
    if (name == word::Hash) return body_.callLibrary("identityOf", borrow(parts[0]), location_);
    failure_ = {nullptr,
                Diagnostic{ErrorKind::TypeNoOverload, location_, "references have no order"}};
    return constant({}, result, location_);
  }
  Call call{.name = name, .location = location_, .expected = result, .looksInHomePackages = true};
  for (Expr* part : parts) call.arguments.push_back({part, Passing::Operand});
  Resolution resolution = body_.resolve(call);
  if (resolution.expr) return body_.coerce(resolution.expr, result);
  failure_ = std::move(resolution);
  if (failure_->failure) blameField(*failure_->failure, parts.front());
  return constant({}, result, location_);
}

/// For a type that derives the function, the field at fault says more than a list of overloads.
void Deriver::blameField(Diagnostic& failure, const Expr* part) const {
  const ir::Nominal* nominal = types_.nominalOf(whole_);
  Symbol function = body_.function().name;
  if (!nominal || !llvm::is_contained(nominal->derived, function) || part->kind != ExprKind::Field)
    return;
  const ir::Field& field = nominal->variants[part->part.variant].fields[part->part.index];
  failure.notes.clear();
  const ir::Nominal* lacking = types_.nominalOf(types_.unborrowed(part->type));
  bool isUsers = lacking && !context_.program.isLibrary(*lacking);
  failure.note(field.location, format("the field `{0}` needs it", field.name))
      .help(format(isUsers ? "declare `{0}` for the field's type, or put `#!Derive({0})` on that"
                           : "declare `{0}` for the field's type",
                   function));
}

/// Gives a statement that runs `visit` on each part of the parameters, taken side by side.
/// For an enum they must hold the same variant. `void` parts are passed over.
Expr* Deriver::forEachPart(TypeId type, PartVisitor visit) {
  auto partsAt = [&](llvm::function_ref<Expr*(Expr*)> select) {
    Exprs parts;
    for (Variable* parameter : body_.parameters())
      parts.push_back(select(place(parameter, location_)));
    return parts;
  };
  Expr* first = place(body_.parameters().front(), location_);
  if (types_.is(type, TypeKind::FixedArray)) {
    return countedLoop(integer(0, ir::IntType, location_), length(first), [&](Expr* index) {
      Expr* isFirst = compute(ir::Operation::Equal, ir::BoolType, location_,
                              {index, integer(0, ir::IntType, location_)});
      return visit(partsAt([&](Expr* whole) { return element(whole, index, location_); }), isFirst);
    });
  }
  return forEachVariant(type, [&](uint32_t variant) {
    Exprs statements;
    for (auto [index, part] : llvm::enumerate(types_.fields(type, variant))) {
      if (part == ir::VoidType) continue;
      Exprs parts = partsAt([&](Expr* whole) { return field(whole, index, location_, variant); });
      statements.push_back(visit(parts, boolean(statements.empty(), location_)));
    }
    return block(statements, nothing(location_));
  });
}

/// Gives what `visit` makes for the variant that the first parameter holds.
Expr* Deriver::forEachVariant(TypeId type, llvm::function_ref<Expr*(uint32_t)> visit) {
  const ir::Nominal* nominal = types_.nominalOf(type);
  if (nominal && nominal->variants.empty()) return nothing(location_);
  auto last = static_cast<uint32_t>(nominal ? nominal->variants.size() - 1 : 0);
  Expr* rest = visit(last);
  for (uint32_t variant : llvm::reverse(llvm::seq(last)))
    rest = branch(holdsVariant(place(body_.parameters().front(), location_), variant),
                  visit(variant), rest);
  return rest;
}

Expr* Deriver::returnIf(Expr* condition, bool result) {
  return branch(condition, exit(ExprKind::Return, location_, boolean(result, location_)),
                nothing(location_));
}

Expr* Deriver::tagOf(size_t parameter) {
  return access(ir::Op::Tag, ir::IntType, place(body_.parameters()[parameter], location_));
}

Expr* Deriver::deriveEqual(TypeId type) {
  Exprs statements;
  if (types_.is(type, ir::NominalKind::Enum))
    statements.push_back(returnIf(
        compute(ir::Operation::NotEqual, ir::BoolType, location_, {tagOf(0), tagOf(1)}), false));
  statements.push_back(forEachPart(type, [&](ArrayRef<Expr*> parts, Expr*) {
    return returnIf(negate(callOnParts(word::Equal, parts, ir::BoolType)), false);
  }));
  return block(statements, boolean(true, location_));
}

/// A sort or a heap cannot predict which of a few numbers decides, so this has no branch.
Expr* Deriver::compareNumbers(size_t count) {
  auto isLess = [&](uint32_t index, size_t left, size_t right) {
    auto partOf = [&](size_t side) {
      return field(place(body_.parameters()[side], location_), index, location_);
    };
    return callOnParts(word::Less, {partOf(left), partOf(right)}, ir::BoolType);
  };
  auto combine = [&](ir::Operation operation, ArrayRef<Expr*> operands) {
    return compute(operation, ir::BoolType, location_, operands);
  };
  Expr* result = isLess(count - 1, 0, 1);
  for (uint32_t index : llvm::reverse(llvm::seq<uint32_t>(count - 1))) {
    Expr* isNotGreater = combine(ir::Operation::Complement, isLess(index, 1, 0));
    result = combine(ir::Operation::Or,
                     {isLess(index, 0, 1), combine(ir::Operation::And, {isNotGreater, result})});
  }
  return result;
}

Expr* Deriver::deriveLess(TypeId type) {
  constexpr size_t MostNumbers = 4;
  bool hasFields = types_.is(type, TypeKind::Tuple) ||
                   (types_.nominalOf(type) && !types_.is(type, ir::NominalKind::Enum));
  if (hasFields) {
    SmallVector<TypeId, 8> fields = types_.fields(type);
    auto isNumber = [&](TypeId part) { return types_[part].isNumberOrBool(); };
    if (!fields.empty() && fields.size() <= MostNumbers && llvm::all_of(fields, isNumber))
      return compareNumbers(fields.size());
  }
  Expr* compare = forEachPart(type, [&](ArrayRef<Expr*> parts, Expr*) {
    return sequence(returnIf(callOnParts(word::Less, parts, ir::BoolType), true),
                    returnIf(callOnParts(word::Less, {parts[1], parts[0]}, ir::BoolType), false));
  });
  Exprs statements;
  if (types_.is(type, ir::NominalKind::Enum)) {
    for (auto [operation, result] :
         {std::pair(ir::Operation::Less, true), std::pair(ir::Operation::Greater, false)})
      statements.push_back(
          returnIf(compute(operation, ir::BoolType, location_, {tagOf(0), tagOf(1)}), result));
  }
  statements.push_back(compare);
  return block(statements, boolean(false, location_));
}

Expr* Deriver::deriveClone(TypeId type) {
  Expr* original = place(body_.parameters().front(), location_);
  if (types_.isCopyable(type)) return borrow(original);
  return forEachVariant(type, [&](uint32_t variant) {
    Exprs clones;
    for (auto [index, declared] : llvm::enumerate(types_.fields(type, variant))) {
      Expr* part = field(original, index, location_, variant);
      clones.push_back(types_.isCopyable(declared) ? borrow(part)
                                                   : callOnParts(word::Clone, part, declared));
    }
    return types_.nominalOf(type) ? body_.construct(type, variant, clones, location_)
                                  : aggregate(type, clones, location_);
  });
}

Expr* Deriver::deriveToEnum(TypeId type) {
  TypeId result = body_.function().signature.result.id;
  Expr* given = place(body_.parameters().front(), location_);
  Exprs statements;
  for (auto [position, each] : llvm::enumerate(types_.nominalOf(type)->variants)) {
    Expr* isIt = compute(ir::Operation::Equal, ir::BoolType, location_,
                         {borrow(given), integer(each.value, given->type, location_)});
    Expr* found = variant(result, 0, variant(type, position, {}, location_), location_);
    statements.push_back(
        branch(isIt, exit(ExprKind::Return, location_, found), nothing(location_)));
  }
  return block(statements, variant(result, 1, {}, location_));
}

Expr* Deriver::deriveHash(TypeId type) {
  bool isEnum = types_.is(type, ir::NominalKind::Enum);
  Expr* hash = temporary(integer(0, ir::U64Type, location_));
  auto mixIn = [&](Expr* part) {
    Expr* partHash = callOnParts(word::Hash, part, ir::U64Type);
    return store(hash, body_.callLibrary("combineHash", {borrow(hash), partHash}, location_),
                 location_);
  };
  Expr* start = isEnum ? mixIn(tagOf(0)) : nothing(location_);
  Expr* mix = forEachPart(type, [&](ArrayRef<Expr*> parts, Expr*) { return mixIn(parts.front()); });
  return sequence({hash, start, mix}, borrow(hash));
}

Expr* Deriver::deriveText(TypeId type) {
  const ir::Nominal* nominal = types_.nominalOf(type);
  bool isArray = types_.is(type, TypeKind::FixedArray);
  Expr* text = temporary(string(isArray ? "[" : "(", location_));
  auto append = [&](Expr* piece) {
    return store(text, body_.callLibrary("+", {borrow(text), piece}, location_), location_);
  };
  Expr* name = !nominal ? nothing(location_) : forEachVariant(type, [&](uint32_t variant) {
    return store(text, string(format("{0}(", nominal->variants[variant].name), location_),
                 location_);
  });
  Expr* show = forEachPart(type, [&](ArrayRef<Expr*> parts, Expr* isFirst) {
    return sequence(branch(isFirst, nothing(location_), append(string(", ", location_))),
                    append(callOnParts(word::Str, parts, ir::StrType)));
  });
  return sequence({text, name, show, append(string(isArray ? "]" : ")", location_))}, borrow(text));
}

ir::Signature signatureOf(Context& context, const Call& call, TypeId type) {
  ir::Types& types = context.types;
  ir::Signature signature;
  TypeId parameter =
      call.name == word::ToEnum ? types.nominalOf(type)->valueType : types.borrow(type);
  signature.parameters.assign(call.arguments.size(), {.type = {parameter, {}}});
  TypeId& result = signature.result.id = ir::BoolType;
  if (call.name == word::Hash) result = ir::U64Type;
  if (call.name == word::Str) result = ir::StrType;
  if (call.name == word::Clone) result = type;
  if (call.name == word::ToEnum) result = types.instance(context.library.opt, type);
  return signature;
}

} // namespace

bool namesDerivableFunction(const Call& call) {
  if (call.name == word::Equal || call.name == word::Less) return call.arguments.size() == 2;
  return llvm::is_contained({word::Hash, word::Str, word::Clone}, call.name) &&
         call.arguments.size() == 1;
}

TypeId derivableType(const ir::Types& types, const Call& call) {
  if (call.qualifier || !call.argumentNames.empty()) return {};
  if (call.name == word::ToEnum && call.arguments.size() == 1 && call.typeArguments.size() == 1) {
    const ir::Nominal* nominal = types.nominalOf(call.typeArguments.front());
    return nominal && nominal->valueType ? call.typeArguments.front() : TypeId();
  }
  if (!namesDerivableFunction(call) || !call.typeArguments.empty()) return {};
  auto typeOfArgument = [&](const Argument& argument) {
    if (!argument.expr) return TypeId();
    const ir::Type& type = types[argument.expr->type];
    return types.unborrowed(type.isRef() ? type.element() : argument.expr->type);
  };
  TypeId type = typeOfArgument(call.arguments.front());
  if (!type || type != typeOfArgument(call.arguments.back())) return {};
  if (types.is(type, TypeKind::Tuple)) return type;
  const ir::Nominal* nominal = types.nominalOf(type);
  if (nominal && llvm::is_contained(nominal->derived, call.name)) return type;
  bool isInline = (types.is(type, TypeKind::FixedArray) && call.name != word::Clone) ||
                  types.is(type, ir::NominalKind::Enum) ||
                  (types.is(type, ir::NominalKind::InlineStruct) && !types.isUnion(type));
  return isInline && call.name != word::Less ? type : TypeId();
}

Resolution callDerived(BodyChecker& caller, const Call& call, TypeId type) {
  Context& context = caller.context();
  Unit& unit = caller.unit();
  FileId file = caller.calls().fileOf(call);
  ir::Signature signature = signatureOf(context, call, type);
  ir::Function derived =
      makeNested(caller, ir::FunctionKind::Derived, {call.name, call.location}, signature);
  Context::GeneratedKey key = keyOf(derived, file);
  auto known = context.generated.find(key);
  FunctionId id = known == context.generated.end() ? FunctionId() : known->second;
  if (!id && (context.resolutionDepth > limits::ResolutionDepth ||
              context.types[type].parts > limits::TypeParts)) {
    return {nullptr, Diagnostic{ErrorKind::LimitInstantiation, call.location,
                                format("generating `{0}` here needs ever more types", call.name)}};
  }
  if (!id) {
    // A type may reach itself through a list, so the function is known before its body is.
    id = context.program.functions.add(std::move(derived));
    size_t keysBefore = unit.generatedKeys.size();
    unit.remember(key, id);
    llvm::SaveAndRestore depth(context.resolutionDepth, context.resolutionDepth + 1);
    llvm::SaveAndRestore inProgress(unit.adaptersInProgress, {});
    if (Resolution body = Deriver(unit, id, file).derive(type); !body.expr) {
      unit.forgetGeneratedSince(keysBefore);
      if (body.failure)
        body.failure->note(
            {}, format("{0} gets its `{1}` from its parts", caller.quoted(type), call.name));
      return body;
    }
  }
  Exprs arguments;
  TypeId parameter = signature.parameters.front().type.id;
  for (const Argument& argument : call.arguments)
    arguments.push_back(
        caller.coerce(argument.expr ? argument.expr : caller.check(argument.deferred, parameter),
                      parameter, argument.passing));
  return {caller.callPlain(id, arguments, call.location)};
}

/// The functions of a generic type depend on its arguments, and are checked where they are called.
void checkDerives(Context& context) {
  for (NominalId id : context.typeSources.ids()) {
    const ir::Nominal& nominal = context.types.nominals[id];
    if (nominal.derived.empty() || !nominal.generics->parameters.empty()) continue;
    ir::Function caller{{nominal}};
    caller.kind = ir::FunctionKind::Bridge;
    caller.generics = context.noGenerics;
    FunctionId function = context.program.functions.add(std::move(caller));
    Unit unit(context, function);
    BodyChecker checker(unit, function, context.typeSources[id].file);
    Argument value{checker.instruction(ir::Op::Unreachable, context.types.borrow(nominal.self),
                                       nominal.location)};
    for (Symbol name : nominal.derived) {
      Call call{.name = name, .location = nominal.location};
      call.arguments.assign(name == word::Equal || name == word::Less ? 2 : 1, value);
      checker.report(checker.resolve(call), nominal.location);
    }
    unit.finish();
  }
}

} // namespace glen::sema
