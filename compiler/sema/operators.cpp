// The operators and conversions that need no declaration.
#include "sema/body_checker.h"
#include "sema/fold.h"
#include "sema/type_rules.h"

namespace glen::sema {
namespace {

using ir::Operation;

bool isShift(Operation operation) {
  return operation == Operation::ShiftLeft || operation == Operation::ShiftRight;
}

} // namespace

bool BodyChecker::supports(TypeId type, Operation operation) const {
  bool isVector = types_.is(type, TypeKind::Simd);
  if (isVector) type = types_[type].element();
  bool isEquality = operation == Operation::Equal || operation == Operation::NotEqual;
  if (types_.is(type, TypeKind::Pointer) || type == ir::VoidType) return isEquality;
  bool isBitwise = operation >= Operation::And && operation <= Operation::Complement;
  if (type == ir::BoolType)
    return (isBitwise && !isShift(operation)) || ir::isComparison(operation);
  return isBitwise ? isInteger(types_, type) : isNumber(types_, type);
}

/// The type that the operands of a built-in operator would have.
TypeId BodyChecker::operandType(const Call& call, Operation operation) {
  auto kind = syntax::Untyped::No;
  for (const Argument& argument : ArrayRef(call.arguments).take_front(isShift(operation) ? 1 : 2)) {
    if (argument.expr && argument.expr->type != ir::NeverType) return argument.expr->type;
    if (!argument.expr) kind = std::max(kind, argument.deferred.untyped());
  }
  bool takesContext =
      call.expected && !ir::isComparison(operation) && literalFits(kind, call.expected);
  return takesContext ? call.expected : defaultType(kind);
}

Expr* BodyChecker::valueOf(const Argument& argument, TypeId expected) {
  return argument.expr ? borrow(argument.expr) : checkValue(argument.deferred, expected);
}

Expr* BodyChecker::tryBuiltinOperator(Call& call) {
  std::optional<Operation> operation = operationNamed(call.name, call.arguments.size());
  if (!operation) return nullptr;
  TypeId type = operandType(call, *operation);
  bool isVector = types_.is(type, TypeKind::Simd);
  bool isLogical = (isVector ? types_[type].element() : type) == ir::BoolType;
  if (!supports(type, *operation)) return nullptr;
  if (*operation == Operation::Complement && !isVector && isLogical != (call.name == word::Not))
    return nullptr;

  for (auto [index, argument] : llvm::enumerate(call.arguments)) {
    TypeId found = valueType(argument);
    bool isCount = index == 1 && isShift(*operation);
    bool fits = argument.expr ? found == type || found == ir::NeverType
                              : argument.deferred.untyped() != syntax::Untyped::No &&
                                    literalFits(argument.deferred.untyped(), type);
    if (isCount ? !isInteger(types_, found) && found != type : !fits) return nullptr;
  }
  Exprs operands;
  for (auto [index, argument] : llvm::enumerate(call.arguments))
    operands.push_back(valueOf(argument, index == 1 && isShift(*operation) ? TypeId() : type));

  if (llvm::all_of(operands, [](Expr* operand) { return operand->is(ir::Op::Constant); })) {
    auto folded = fold(*operation, types_[type], operands.front()->detail.constant(),
                       operands.back()->detail.constant());
    if (folded) return constant(*folded, type, call.location);
  }
  if (type == ir::VoidType)
    return sequence(operands, boolean(*operation == Operation::Equal, call.location));
  TypeId result = type;
  if (ir::isComparison(*operation))
    result = isVector ? types_.make(TypeKind::Simd, {ir::BoolType, types_[type].arguments[1]})
                      : ir::BoolType;
  return compute(*operation, result, call.location, operands);
}

/// `u8(x)`, or `T(x)` for a type parameter that is a number.
Expr* BodyChecker::tryConversion(Call& call) {
  if (call.arguments.size() != 1) return nullptr;
  TypeId type = resolver_.findParameter(call.name);
  if (!type) type = ir::basicTypeNamed(call.name);
  const Argument& argument = call.arguments.front();
  bool isLiteral = !argument.expr && argument.deferred.untyped() != syntax::Untyped::No;
  if (!type || !isNumber(types_, type) ||
      !(isLiteral || (argument.expr && isNumber(types_, argument.expr->type))))
    return nullptr;

  // A literal that is too large for an `int` should still convert.
  TypeId hint;
  if (isLiteral && argument.deferred.is(NodeKind::Integer))
    hint = argument.deferred.has(NodeFlag::Negative) ? ir::I64Type : ir::U64Type;
  Expr* value = valueOf(argument, hint);
  return value->type == type ? value : instruction(ir::Op::Convert, type, call.location, value);
}

Resolution BodyChecker::resolveIdentity(Call& call) {
  Exprs operands;
  SmallVector<TypeId, 2> targets;
  for (const Argument& argument : call.arguments) {
    operands.push_back(valueOf(argument, {}));
    const ir::Type& type = types_[operands.back()->type];
    if (type.kind == TypeKind::Weak || types_.isReference(operands.back()->type))
      targets.push_back(type.element());
  }
  bool arePair = operands.size() == 2 && targets.size() == 2;
  if (arePair && (targets[0] == targets[1] || implements(targets[0], targets[1]) ||
                  implements(targets[1], targets[0])))
    return {compute(Operation::Equal, ir::BoolType, call.location, operands)};
  return {nullptr, Diagnostic{ErrorKind::TypeMismatch, call.location,
                              format("`===` compares references to one kind of object, not {0}",
                                     describeArguments(call))}
                       .help("only objects have identity; to compare values, write `==`")};
}

/// `!=` from `==`, and `>`, `<=` and `>=` from `<`.
Resolution BodyChecker::resolveByOtherOperator(Call& call) {
  Call other = call;
  other.name = call.name == word::NotEqual ? word::Equal : word::Less;
  other.expected = ir::BoolType;
  Exprs prelude;
  if (call.name == word::Greater || call.name == word::LessOrEqual) {
    for (Argument& argument : other.arguments)
      if (argument.expr) argument.expr = hold(borrow(argument.expr), prelude);
    std::swap(other.arguments[0], other.arguments[1]);
  }
  Resolution resolution = resolve(other);
  if (!resolution.expr) return resolution;
  Expr* result = coerce(resolution.expr, ir::BoolType);
  return {sequence(prelude, call.name == word::Greater ? result : negate(result))};
}

} // namespace glen::sema
