#include "sema/tree/converter.h"

#include "sema/constants/literals.h"
#include "sema/declare/type_rules.h"

namespace glen::sema {
namespace {

bool lendsPlaces(Passing passing) {
  return passing == Passing::Operand || passing == Passing::Receiver;
}

} // namespace

/// A lambda borrows what it captures, so only a function's own variables can be moved.
/// A parallel body is no lambda to its writer, so there it is a move, and an error.
bool Converter::isMovable(const Expr* expr) const {
  return expr->kind == ExprKind::Variable &&
         (expr->variable->owner == id_ || function_.isParallelBody);
}

Expr* Converter::toValue(Expr* expr) {
  if (!expr->isPlace()) return expr;
  return isMovable(expr) ? move(expr) : borrow(expr);
}

/// The type that an argument has where any type will do.
TypeId Converter::valueType(const Argument& argument) {
  Expr* expr = argument.expr;
  if (!expr) return defaultType(argument.deferred.untyped());
  bool isMoved = !expr->isPlace() || (isMovable(expr) && !lendsPlaces(argument.passing));
  return isMoved ? expr->type : types_.borrow(expr->type);
}

/// Null if there is no conversion. Adds to `cost`.
Expr* Converter::convert(Expr* expr, TypeId type, Passing passing, Cost& cost) {
  const ir::Type& wanted = types_[type];
  if (expr->type == ir::NeverType) return toValue(expr);
  if (wanted.hasError || isError(expr)) return error(expr->location);
  if (wanted.isRef()) return convertToRef(expr, type, passing, cost);
  if (types_[expr->type].isRef() && wanted.isSpan() && spanElement(expr->type)) {
    ++cost.conversions;
    return viewFixedArrayByRef(expr, type, cost);
  }
  if (types_[expr->type].isRef()) {
    if (passing != Passing::Forwarded) return nullptr;
    ++cost.penalty;
    return convert(deref(expr, expr->location), type, Passing::Receiver, cost);
  }
  if (wanted.isSpan() && expr->type != type) return convertToSpan(expr, type, passing, cost);

  if (needsBuilding(expr, type)) {
    ++(expr->isBracketLiteral ? cost.lastResorts : cost.conversions);
    expr = instruction(ir::Op::Unreachable, types_.unborrowed(type), expr->location);
  }
  bool mustMove = passing == Passing::Receiver && isMovable(expr) &&
                  !types_.isCopyable(expr->type) && !types_.isCopyable(type);
  cost.lastResorts += mustMove ? 1 : 0;
  Expr* value = lendsPlaces(passing) && expr->isPlace() && !mustMove ? borrow(expr) : toValue(expr);
  if (value->type == type) return value;
  if (types_.is(value->type, TypeKind::Isolate)) {
    ++cost.conversions;
    value = instruction(ir::Op::Retype, types_[value->type].element(), value->location, value);
  }
  if (wanted.kind == TypeKind::Borrow && !types_.isCopyable(value->type)) {
    bool isNamed = passing == Passing::Argument && expr->isPlace();
    if (passing == Passing::Stored || (isNamed && value->type != expr->type)) return nullptr;
    ++(isNamed ? cost.lastResorts : cost.conversions);
    value = borrow(isNamed ? expr : value);
  }
  if (value->type == type) return value;
  ++cost.conversions;
  return upcast(value, type);
}

bool Converter::makesClosure(const Expr* expr, TypeId type) {
  if (!types_.isFunctionType(type)) return false;
  if (types_.is(expr->type, TypeKind::FunctionName)) return true;
  ArrayRef<TypeId> arguments = types_[type].arguments;
  if (const Lambda* lambda = unit_.lambdaOfType.lookup(types_[expr->type].nominal()))
    return lambda->syntax.size() == arguments.size();
  TypeId given = types_.unborrowed(expr->type);
  return types_.isFunctionType(given) && types_.nominalOf(given)->isPureFunctionType &&
         !types_.nominalOf(type)->isPureFunctionType && types_[given].arguments == arguments;
}

bool Converter::makesCPointer(const Expr* expr, TypeId type) {
  return types_.isCFunction(type) &&
         (types_.is(expr->type, TypeKind::FunctionName) || expr->kind == ExprKind::Lambda);
}

bool Converter::makesCollection(const Expr* expr, TypeId type) {
  if (!expr->isBracketLiteral || (!isList(type) && !types_.is(type, TypeKind::Array))) return false;
  TypeId element = types_[type].element();
  if (types_[expr->type].element() == element) return true;
  return !expr->operands.empty() && llvm::all_of(expr->operands, [&](Expr* part) {
    return convert(part, element, Passing::Stored);
  });
}

Expr* Converter::convertToRef(Expr* expr, TypeId type, Passing passing, Cost& cost) {
  const ir::Type& wanted = types_[type];
  const ir::Type& found = types_[expr->type];
  bool isWritable = wanted.kind == TypeKind::Ref;
  if (found.isRef()) {
    if (expr->type == type) return toValue(expr);
    if (isWritable || found.element() != wanted.element()) return nullptr;
    ++cost.penalty;
    return instruction(ir::Op::View, type, expr->location, toValue(expr));
  }
  bool takesPlace = passing == Passing::Receiver || (lendsPlaces(passing) && !isWritable) ||
                    (passing == Passing::Forwarded && !isWritable);
  if (!takesPlace || expr->type != wanted.element()) return nullptr;
  Expr* target = asPlace(expr);
  if (isWritable && whyNotSettable(target)) return nullptr;
  cost.penalty += isWritable ? 1 : 2;
  return refOf(target, isWritable);
}

/// The element type of whatever converts to a span.
TypeId Converter::spanElement(TypeId id) const {
  bool isRefToArray = types_[id].isRef() && types_.is(types_[id].element(), TypeKind::FixedArray);
  return elementOf(isRefToArray ? types_[id].element() : id);
}

/// The element type of a string, a span, a list or an array, or of a borrow of one.
TypeId Converter::elementOf(TypeId id) const {
  const ir::Type& type = types_[types_.unborrowed(id)];
  if (type.kind == TypeKind::Str) return ir::ByteType;
  bool hasElements =
      type.isSpan() || isList(types_.unborrowed(id)) ||
      llvm::is_contained({TypeKind::Array, TypeKind::SharedArray, TypeKind::FixedArray}, type.kind);
  return hasElements ? type.element() : TypeId();
}

Expr* Converter::convertToSpan(Expr* expr, TypeId type, Passing passing, Cost& cost) {
  bool isWritable = types_.is(type, TypeKind::Span);
  ++cost.conversions;
  cost.penalty += isWritable ? 0 : 1;
  TypeId source = types_.unborrowed(expr->type);
  if (types_.is(source, TypeKind::FixedArray)) return viewFixedArray(expr, type, passing);
  if (spanElement(source) != types_[type].element()) return nullptr;

  if (types_.isObject(source)) {
    bool isOwner = source == expr->type;
    bool isNamedOwner =
        isOwner && isMovable(expr) && !lendsPlaces(passing) && passing != Passing::Forwarded;
    if (passing == Passing::Stored && (isNamedOwner || (isOwner && !expr->isPlace())))
      return nullptr;
    cost.lastResorts += isNamedOwner ? 1 : 0;
  } else if (isWritable) {
    return nullptr;
  }
  return instruction(ir::Op::View, type, expr->location, borrow(storageOf(expr)));
}

Expr* Converter::viewFixedArrayByRef(Expr* ref, TypeId type, Cost& cost) {
  bool isWritable = types_.is(type, TypeKind::Span);
  if (spanElement(ref->type) != types_[type].element()) return nullptr;
  if (isWritable && !types_.is(ref->type, TypeKind::Ref)) return nullptr;
  cost.penalty += isWritable ? 0 : 1;
  return instruction(ir::Op::View, type, ref->location, toValue(ref));
}

/// A fixed array is viewed where it lies.
Expr* Converter::viewFixedArray(Expr* expr, TypeId type, Passing passing) {
  bool isWritable = types_.is(type, TypeKind::Span);
  Expr* array = expr->isExplicitBorrow ? expr->operand() : expr;
  if (types_.project(array->type, {ir::Projection::Kind::Element}) != types_[type].element())
    return nullptr;
  if (array->is(ir::Op::Constant) && !isWritable)
    return constant(array->detail.constant(), type, expr->location);
  if (isWritable && (passing != Passing::Receiver || array != expr || whyNotSettable(array)))
    return nullptr;
  return instruction(ir::Op::View, type, expr->location, refOf(asPlace(array), isWritable));
}

Expr* Converter::upcast(Expr* value, TypeId type) {
  const ir::Type& wanted = types_[type];
  const ir::Type& found = types_[value->type];
  TypeId from = value->type;
  TypeId interface = type;
  if (wanted.kind == TypeKind::Borrow || wanted.kind == TypeKind::Weak) {
    if (found.kind != wanted.kind) return nullptr;
    from = found.element();
    interface = wanted.element();
  } else if (types_.is(type, ir::NominalKind::SharedInterface)) {
    from = types_.unborrowed(from);
  } else if (types_.isLinear(from) && !types_.isLinear(type)) {
    return nullptr;
  }
  if (!implements(from, interface)) return nullptr;
  return instruction(ir::Op::Upcast, type, value->location, value);
}

bool Converter::implements(TypeId type, TypeId interface) {
  for (const ir::InterfaceBound& bound : function_.generics->interfaces)
    if (bound.type == type && bound.interface == interface) return true;
  std::optional<ir::Program::ImplMatch> match = context_.program.findImpl(type, interface);
  if (!match) return false;
  for (auto [parameter, argument] : llvm::zip(match->impl->generics->parameters, match->arguments))
    if (!argument || checkPromises(types_, parameter, argument, {}, {})) return false;
  return true;
}

SmallVector<TypeId, 2> Converter::interfacesOf(TypeId type) {
  SmallVector<TypeId, 2> interfaces;
  for (const ir::InterfaceBound& bound : function_.generics->interfaces)
    if (bound.type == type) interfaces.push_back(bound.interface);
  for (const ir::Program::ImplMatch& match : context_.program.implsOf(type))
    interfaces.push_back(match.interface);
  return interfaces;
}

/// The instance of a struct that implements `interface`, if the interface decides it.
TypeId Converter::implementerOf(NominalId id, TypeId interface) {
  auto impls = context_.program.impls.find(id);
  if (impls == context_.program.impls.end()) return {};
  for (const ir::Impl& impl : impls->second)
    if (TypeId instance = context_.program.instanceFor(impl, interface)) return instance;
  return {};
}

bool Converter::hasElements(TypeId type) const {
  return elementOf(type) || types_.is(type, TypeKind::Simd) || types_.is(type, TypeKind::Pointer);
}

Diagnostic Converter::explainMismatch(Expr* expr, TypeId type, Passing passing) {
  TypeId found = valueType({expr, passing});
  Diagnostic mismatch{ErrorKind::TypeMismatch, expr->location,
                      format("expected {0}, but found {1}", quoted(type), quoted(found))};
  Expr* target = expr->is(ir::Op::RefOf) ? expr->operand() : expr;
  bool wantsWritable = types_.is(type, TypeKind::Ref) && target->type == types_[type].element();
  wantsWritable |= types_.is(type, TypeKind::Span) &&
                   types_.is(target->type, TypeKind::FixedArray) &&
                   elementOf(target->type) == types_[type].element() && target->isPlace();
  if (passing == Passing::Receiver) target = asPlace(target);
  if (std::optional<Diagnostic> reason = wantsWritable ? whyNotSettable(target) : std::nullopt) {
    reason->message =
        format("{0} needs a place that can be set, but {1}", quoted(type), reason->message);
    return *reason;
  }
  auto mayFitOnceOpen = [&](TypeId contents) {
    TypeId wanted = types_.unborrowed(type);
    if (types_[wanted].isSpan()) return static_cast<bool>(elementOf(contents));
    if (!types_.nominalOf(wanted)) return !types_.traits(wanted).isImmutable;
    return types_[wanted].nominal() == types_[contents].nominal() || implements(contents, wanted);
  };
  TypeId held = types_.unborrowed(found);
  bool isAboutIsolate =
      (types_.is(held, TypeKind::Isolate) && mayFitOnceOpen(types_[held].element())) ||
      (types_.is(type, TypeKind::Isolate) && types_[type].element() == found);
  if (isAboutIsolate)
    mismatch.kind = ErrorKind::RegionIsolate;
  else if (types_.isLinear(found) && implements(found, type))
    mismatch.kind = ErrorKind::MoveLinear;
  return mismatch.help(howToConvert(expr, type, passing));
}

/// Empty if nothing simple would mend the mismatch.
std::string Converter::howToConvert(Expr* expr, TypeId type, Passing passing) {
  TypeId found = valueType({expr, passing});
  const Variable* variable = expr->kind == ExprKind::Variable ? expr->variable : nullptr;
  std::string name = variable ? spelling(variable->name).str() : "value";
  // What an adapter passes on is written nowhere, so there is nothing to change there.
  if (passing == Passing::Forwarded) return "";
  if (types_.is(types_.unborrowed(type), TypeKind::Isolate) && type == types_.borrow(found))
    return "an isolate is not lent; declare the parameter as `ref 'T`, and pass it with `ref`";
  if (types_.is(types_.unborrowed(found), TypeKind::Isolate))
    return format("open it, with `{0}.rw` or `{0}.imm`", variable ? name : "");
  if (types_.is(type, TypeKind::Isolate) && types_[type].element() == found)
    return "make an isolate with `'make(..)` or `iso(..)`";
  if (types_.isLinear(found) && implements(found, type))
    return format("{0} is linear, and an owner of {1} could drop it", quoted(found), quoted(type));
  if (isMovable(expr) && convert(expr, type, Passing::Operand))
    return format("naming an owner moves it; to lend it, write `&{0}`", name);
  if (expr->isPlace() && convert(refOf(expr, true), type, passing))
    return variable ? format("write `ref {0}`", name) : "write `ref` before it";
  if (found == types_.borrow(type) && expr->kind == ExprKind::Field && expr->variable)
    return format("the lambda keeps `{0}` for its next call, so it can only lend it",
                  expr->variable->name);
  if (found == types_.borrow(type) && variable && variable->matchedField)
    return format("this borrows from the field `{0}`, which cannot be moved; take its owner apart "
                  "with a pattern, and match the part",
                  variable->matchedField);
  if (found == types_.borrow(type) && variable && variable->isBoundByLoop)
    return "`foreach` only borrows the elements; to give them away, `pop` them, or hand them to a "
           "lambda with `dropInto`";
  if (found == types_.borrow(type) && variable && variable->isBoundByPattern)
    return "a pattern borrows from a bare name; to move out of one, write it in parentheses, as in "
           "`match (x)`";
  if (found == types_.borrow(type) && variable)
    return format("`{0}` is only a borrow; to give it away, take it as an owner, with no `&`",
                  name);
  if (found == types_.borrow(type) && expr->isPlace())
    return "a value leaves a field or an element only by `set`, `pop` or a pattern";
  if (types_.is(type, TypeKind::Borrow) && types_[type].element() == found)
    return "this temporary would be gone at once; keep it in a local, and borrow that";
  if (isNumber(types_, type) && isNumber(types_, found))
    return format("no conversion is implicit; write `{0}(..)`", types_.name(type));
  const Lambda* lambda = unit_.lambdaOfType.lookup(types_[found].nominal());
  if (lambda && types_.isFunctionType(types_.unborrowed(type)) &&
      !makesClosure(expr, types_.unborrowed(type)))
    return format("the lambda must have {0} parameters",
                  types_[types_.unborrowed(type)].arguments.size() - 1);
  if (types_.is(found, TypeKind::FunctionName))
    return format("to call it, write `{0}(..)`", Symbol(types_[found].payload));
  return "";
}

} // namespace glen::sema
