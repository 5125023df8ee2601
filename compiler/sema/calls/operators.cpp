#include "sema/calls/operators.h"

#include "sema/constants/fold.h"
#include "sema/constants/literals.h"
#include "sema/declare/type_rules.h"

namespace glen::sema {
namespace {

using ir::Operation;

bool isShift(Operation operation) {
  return operation == Operation::ShiftLeft || operation == Operation::ShiftRight;
}

bool supports(const ir::Types& types, TypeId type, Operation operation) {
  bool isVector = types.is(type, TypeKind::Simd);
  if (isVector) type = types[type].element();
  bool isEquality = operation == Operation::Equal || operation == Operation::NotEqual;
  if (types.is(type, TypeKind::Pointer) || type == ir::VoidType) return isEquality;
  bool isBitwise = operation >= Operation::And && operation <= Operation::Complement;
  if (type == ir::BoolType)
    return (isBitwise && !isShift(operation)) || ir::isComparison(operation);
  return isBitwise ? isInteger(types, type) : isNumber(types, type);
}

/// The type that the operands of a built-in operator would have.
TypeId operandType(const ir::Types& types, const Call& call, Operation operation) {
  auto kind = syntax::Untyped::No;
  for (const Argument& argument : ArrayRef(call.arguments).take_front(isShift(operation) ? 1 : 2)) {
    if (argument.expr && argument.expr->type != ir::NeverType) return argument.expr->type;
    if (!argument.expr) kind = std::max(kind, argument.deferred.untyped());
  }
  bool takesContext =
      call.expected && !ir::isComparison(operation) && literalFits(types, kind, call.expected);
  return takesContext ? call.expected : defaultType(kind);
}

Expr* valueOf(BodyChecker& checker, const Argument& argument, TypeId expected) {
  return argument.expr ? checker.borrow(argument.expr)
                       : checker.checkValue(argument.deferred, expected);
}

/// The integer that a variant stands for.
Expr* valueOfVariant(BodyChecker& checker, Expr* variant) {
  ir::Types& types = checker.types();
  const ir::Nominal& nominal = *types.nominalOf(variant->type);
  Location location = variant->location;
  Expr* tag = checker.access(ir::Op::Tag, ir::IntType, checker.asPlace(variant));
  Arena& arena = checker.context().program.arena;
  SmallVector<const ir::Constant*> values;
  bool isConsecutive = true;
  for (const ir::Variant& each : nominal.variants) {
    isConsecutive &= each.value == nominal.variants.front().value + values.size();
    values.push_back(
        arena.make(ir::Constant{.kind = ir::Constant::Kind::Integer, .integer = each.value}));
  }
  if (isConsecutive) {
    Expr* first =
        checker.integer(values.empty() ? 0 : values.front()->integer, nominal.valueType, location);
    return checker.compute(
        Operation::Add, nominal.valueType, location,
        {checker.instruction(ir::Op::Convert, nominal.valueType, location, tag), first});
  }
  Expr* table = checker.constant({.parts = arena.copy(ArrayRef(values))},
                                 types.make(TypeKind::ReadOnlySpan, nominal.valueType), location);
  Expr* value = checker.element(table, tag, location);
  value->isInRange = true;
  return checker.borrow(value);
}

} // namespace

Expr* tryBuiltinOperator(BodyChecker& checker, const Call& call) {
  ir::Types& types = checker.types();
  std::optional<Operation> operation = operationNamed(call.name, call.arguments.size());
  if (!operation) return nullptr;
  TypeId type = operandType(types, call, *operation);
  bool isVector = types.is(type, TypeKind::Simd);
  bool isLogical = (isVector ? types[type].element() : type) == ir::BoolType;
  if (!supports(types, type, *operation)) return nullptr;
  if (*operation == Operation::Complement && !isVector && isLogical != (call.name == word::Not))
    return nullptr;

  for (auto [index, argument] : llvm::enumerate(call.arguments)) {
    TypeId found = checker.valueType(argument);
    bool isCount = index == 1 && isShift(*operation);
    bool fits = argument.expr ? found == type || found == ir::NeverType
                              : argument.deferred.untyped() != syntax::Untyped::No &&
                                    literalFits(types, argument.deferred.untyped(), type);
    if (isCount ? !isInteger(types, found) && found != type : !fits) return nullptr;
  }
  Exprs operands;
  for (auto [index, argument] : llvm::enumerate(call.arguments))
    operands.push_back(
        valueOf(checker, argument, index == 1 && isShift(*operation) ? TypeId() : type));

  if (llvm::all_of(operands, [](Expr* operand) { return operand->is(ir::Op::Constant); })) {
    auto folded = fold(*operation, types[type], operands.front()->detail.constant(),
                       operands.back()->detail.constant());
    if (folded) return checker.constant(*folded, type, call.location);
  }
  if (type == ir::VoidType)
    return checker.sequence(operands,
                            checker.boolean(*operation == Operation::Equal, call.location));
  TypeId result = type;
  if (ir::isComparison(*operation))
    result = isVector ? types.make(TypeKind::Simd, {ir::BoolType, types[type].arguments[1]})
                      : ir::BoolType;
  return checker.compute(*operation, result, call.location, operands);
}

/// `u8(x)`, or `T(x)` for a type parameter that is a number.
Expr* tryConversion(BodyChecker& checker, const Call& call) {
  ir::Types& types = checker.types();
  if (call.arguments.size() != 1) return nullptr;
  TypeId type = checker.typeResolver().findParameter(call.name);
  if (!type) type = ir::basicTypeNamed(call.name);
  Argument argument = call.arguments.front();
  const ir::Nominal* nominal =
      type && argument.expr ? types.nominalOf(argument.expr->type) : nullptr;
  if (nominal && nominal->valueType && isNumber(types, type))
    argument.expr = valueOfVariant(checker, argument.expr);
  bool isLiteral = !argument.expr && argument.deferred.untyped() != syntax::Untyped::No;
  if (!type || !isNumber(types, type) ||
      !(isLiteral || (argument.expr && isNumber(types, argument.expr->type))))
    return nullptr;

  // A literal that is too large for an `int` should still convert.
  TypeId hint;
  if (isLiteral && argument.deferred.is(NodeKind::Integer))
    hint = argument.deferred.has(NodeFlag::Negative) ? ir::I64Type : ir::U64Type;
  Expr* value = valueOf(checker, argument, hint);
  return value->type == type ? value
                             : checker.instruction(ir::Op::Convert, type, call.location, value);
}

Resolution resolveIdentity(BodyChecker& checker, const Call& call) {
  ir::Types& types = checker.types();
  Exprs operands;
  SmallVector<TypeId, 2> targets;
  for (const Argument& argument : call.arguments) {
    operands.push_back(valueOf(checker, argument, {}));
    const ir::Type& type = types[operands.back()->type];
    if (type.kind == TypeKind::Weak || types.isReference(operands.back()->type))
      targets.push_back(type.element());
  }
  bool arePair = operands.size() == 2 && targets.size() == 2;
  if (arePair && (targets[0] == targets[1] || checker.implements(targets[0], targets[1]) ||
                  checker.implements(targets[1], targets[0])))
    return {checker.compute(Operation::Equal, ir::BoolType, call.location, operands)};
  return {nullptr, Diagnostic{ErrorKind::TypeMismatch, call.location,
                              format("`===` compares references to one kind of object, not {0}",
                                     checker.calls().describeArguments(call))}
                       .help("only objects have identity; to compare values, write `==`")};
}

Resolution resolveComparison(BodyChecker& checker, const Call& call) {
  Location location = call.location;
  Call less{.name = word::Less,
            .location = location,
            .arguments = call.arguments,
            .expected = ir::BoolType};
  Exprs prelude;
  for (Argument& argument : less.arguments)
    if (argument.expr) argument.expr = checker.hold(checker.borrow(argument.expr), prelude);
  Expr* order = checker.integer(0, ir::IntType, location);
  for (int64_t outcome : {1, -1}) {
    std::swap(less.arguments[0], less.arguments[1]);
    Resolution test = checker.resolve(less);
    if (!test.expr) return test;
    order = checker.branch(checker.coerce(test.expr, ir::BoolType),
                           checker.integer(outcome, ir::IntType, location), order);
  }
  return {checker.sequence(prelude, order)};
}

Resolution resolveByOtherOperator(BodyChecker& checker, const Call& call) {
  Call other = call;
  other.name = call.name == word::NotEqual ? word::Equal : word::Less;
  other.expected = ir::BoolType;
  Exprs prelude;
  if (call.name == word::Greater || call.name == word::LessOrEqual) {
    for (Argument& argument : other.arguments)
      if (argument.expr) argument.expr = checker.hold(checker.borrow(argument.expr), prelude);
    std::swap(other.arguments[0], other.arguments[1]);
  }
  Resolution resolution = checker.resolve(other);
  if (!resolution.expr) return resolution;
  Expr* result = checker.coerce(resolution.expr, ir::BoolType);
  return {checker.sequence(prelude, call.name == word::Greater ? result : checker.negate(result))};
}

} // namespace glen::sema
