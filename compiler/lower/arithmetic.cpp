#include "lower/arithmetic.h"

namespace glen::lower {
namespace {

/// The least integer over -1 wraps to itself with no remainder, just as it does over 1.
ValueId signedDivisor(Emitter& emitter, ValueId left, ValueId right, bool isQuotient) {
  Scalar type = emitter.typeOf(left);
  ValueId overflows =
      emitter.compare(Comparison::Equal, right, emitter.integer(type, ~uint64_t{0}));
  if (emitter.constantOf(overflows) == 0) return right;
  if (isQuotient) {
    ValueId least = emitter.integer(type, uint64_t{1} << (type.bits - 1));
    overflows =
        emitter.binary(BinaryOp::And, overflows, emitter.compare(Comparison::Equal, left, least));
  }
  return emitter.select(overflows, emitter.integer(type, 1), right);
}

void checkDivisor(Emitter& emitter, ValueId divisor, ValueId site) {
  ValueId isNonZero = emitter.compareToZero(Comparison::NotEqual, divisor);
  if (emitter.typeOf(divisor).isVector())
    isNonZero = emitter.intrinsic(IntrinsicKind::AllLanes, Bool, isNonZero);
  trapUnless(emitter, isNonZero, Runtime::TrapDivision, site);
}

} // namespace

ValueId compute(BodyEmitter& emitter, const ir::Instruction& instruction) {
  const ir::Types& types = emitter.types;
  const ir::Type& whole = types[emitter.locals.typeOf(instruction.operand())];
  const ir::Type& lane = whole.kind == ir::TypeKind::Simd ? types[whole.element()] : whole;
  ValueId left = emitter.locals.scalarOf(instruction.operand());
  ValueId right = instruction.operands.size() == 2
                      ? emitter.locals.scalarOf(instruction.operands[1])
                      : ValueId();
  Scalar type = emitter.typeOf(left);

  auto pick = [&](auto ifFloat, auto ifSigned, auto ifUnsigned) {
    if (lane.isFloat()) return ifFloat;
    return lane.isSigned() ? ifSigned : ifUnsigned;
  };
  auto apply = [&](BinaryOp op) { return emitter.binary(op, left, right); };
  auto compare = [&](Comparison comparison) { return emitter.compare(comparison, left, right); };
  auto shift = [&](BinaryOp op) {
    return emitter.binary(op, left, shiftCount(emitter, right, type));
  };
  auto divide = [&](BinaryOp op) {
    if (!lane.isFloat()) checkDivisor(emitter, right, emitter.site(instruction));
    if (lane.isSigned()) right = signedDivisor(emitter, left, right, op == BinaryOp::DivideSigned);
    return apply(op);
  };

  using enum BinaryOp;
  using enum Comparison;
  switch (instruction.detail.operation()) {
    case ir::Operation::Add: return apply(lane.isFloat() ? FloatAdd : Add);
    case ir::Operation::Subtract: return apply(lane.isFloat() ? FloatSubtract : Subtract);
    case ir::Operation::Multiply: return apply(lane.isFloat() ? FloatMultiply : Multiply);
    case ir::Operation::Divide: return divide(pick(FloatDivide, DivideSigned, DivideUnsigned));
    case ir::Operation::Remainder:
      return divide(pick(FloatRemainder, RemainderSigned, RemainderUnsigned));
    case ir::Operation::And: return apply(And);
    case ir::Operation::Or: return apply(Or);
    case ir::Operation::Xor: return apply(Xor);
    case ir::Operation::ShiftLeft: return shift(ShiftLeft);
    case ir::Operation::ShiftRight:
      return shift(lane.isSigned() ? ShiftRightSigned : ShiftRightUnsigned);
    case ir::Operation::Complement:
      return emitter.binary(Xor, left, emitter.integer(type, ~uint64_t{0}));
    case ir::Operation::Less: return compare(pick(FloatLess, LessSigned, LessUnsigned));
    case ir::Operation::LessOrEqual:
      return compare(pick(FloatLessOrEqual, LessOrEqualSigned, LessOrEqualUnsigned));
    case ir::Operation::Greater: return compare(pick(FloatGreater, GreaterSigned, GreaterUnsigned));
    case ir::Operation::GreaterOrEqual:
      return compare(pick(FloatGreaterOrEqual, GreaterOrEqualSigned, GreaterOrEqualUnsigned));
    case ir::Operation::Equal: return compare(lane.isFloat() ? FloatEqual : Equal);
    case ir::Operation::NotEqual: return compare(lane.isFloat() ? FloatNotEqual : NotEqual);
    case ir::Operation::Negate:
      return lane.isFloat() ? emitter.intrinsic(IntrinsicKind::FloatNegate, type, left)
                            : emitter.binary(Subtract, emitter.zero(type), left);
    case ir::Operation::Increment:
      return emitter.plus(left, 1, {.asUnsigned = !lane.isSigned(), .asSigned = lane.isSigned()});
  }
  llvm_unreachable("every operation is handled");
}

ValueId shiftCount(Emitter& emitter, ValueId count, Scalar shifted) {
  if (!emitter.typeOf(count).isVector()) {
    count = emitter.resize(count, shifted.lane(), /*isSigned=*/false);
    if (shifted.isVector()) count = emitter.intrinsic(IntrinsicKind::Splat, shifted, count);
  }
  return emitter.binary(BinaryOp::And, emitter.resize(count, shifted, /*isSigned=*/false),
                        emitter.integer(shifted, shifted.bits - 1));
}

ValueId convert(Emitter& emitter, ValueId value, ir::TypeId from, ir::TypeId to) {
  const ir::Type& source = emitter.types[from];
  const ir::Type& target = emitter.types[to];
  Scalar type = emitter.context.representations.scalarOf(to);
  if (source.isFloat() && target.isFloat()) return emitter.cast(CastKind::ResizeFloat, value, type);
  if (source.isFloat())
    return emitter.cast(target.isSigned() ? CastKind::FloatToSigned : CastKind::FloatToUnsigned,
                        value, type);
  if (target.isFloat())
    return emitter.cast(source.isSigned() ? CastKind::SignedToFloat : CastKind::UnsignedToFloat,
                        value, type);
  return emitter.resize(value, type, source.isSigned());
}

} // namespace glen::lower
