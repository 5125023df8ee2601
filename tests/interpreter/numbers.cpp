#include "tests/interpreter/numbers.h"

#include "tests/interpreter/halt.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

#include <bit>
#include <cmath>

namespace glen::interpreter {
namespace {

using ir::Operation;
using ir::TypeKind;

/// Holds every value of every integer type, and the sum, difference and quotient of any two.
using Wide = __int128;

Wide widen(const Scalar& value, const ir::Type& type) {
  return type.isSigned() ? Wide{value.integer()} : Wide{value.bits()};
}

Wide nonZero(Wide divisor) {
  if (divisor == 0) trap("division", "division by zero");
  return divisor;
}

/// The result's low bits are right, and the caller wraps it.
Wide computeInteger(Operation operation, const ir::Type& type, Wide left, Wide right) {
  auto shiftCount = [&] { return static_cast<uint64_t>(right) % type.bits(); };
  switch (operation) {
    case Operation::Add: return left + right;
    case Operation::Subtract: return left - right;
    case Operation::Multiply: return static_cast<uint64_t>(left) * static_cast<uint64_t>(right);
    case Operation::Divide: return left / nonZero(right);
    case Operation::Remainder: return left % nonZero(right);
    case Operation::And: return left & right;
    case Operation::Or: return left | right;
    case Operation::Xor: return left ^ right;
    case Operation::ShiftLeft: return static_cast<uint64_t>(left) << shiftCount();
    case Operation::ShiftRight: return left >> shiftCount();
    case Operation::Complement: return ~left;
    case Operation::Less: return left < right;
    case Operation::LessOrEqual: return left <= right;
    case Operation::Greater: return left > right;
    case Operation::GreaterOrEqual: return left >= right;
    case Operation::Equal: return left == right;
    case Operation::NotEqual: return left != right;
    case Operation::Negate: return -left;
    case Operation::Increment: return left + 1;
  }
  llvm_unreachable("every operation is handled");
}

/// A double has more than twice the precision of an `f32`, so rounding its result again is exact.
Scalar computeFloat(Operation operation, const ir::Type& type, double left, double right) {
  switch (operation) {
    case Operation::Add: return roundFloat(left + right, type);
    case Operation::Subtract: return roundFloat(left - right, type);
    case Operation::Multiply: return roundFloat(left * right, type);
    case Operation::Divide: return roundFloat(left / right, type);
    case Operation::Remainder: return roundFloat(std::fmod(left, right), type);
    case Operation::Negate: return roundFloat(-left, type);
    case Operation::Less: return Scalar::number(left < right);
    case Operation::LessOrEqual: return Scalar::number(left <= right);
    case Operation::Greater: return Scalar::number(left > right);
    case Operation::GreaterOrEqual: return Scalar::number(left >= right);
    case Operation::Equal: return Scalar::number(left == right);
    case Operation::NotEqual: return Scalar::number(left != right);
    case Operation::And:
    case Operation::Or:
    case Operation::Xor:
    case Operation::ShiftLeft:
    case Operation::ShiftRight:
    case Operation::Complement:
    case Operation::Increment: break;
  }
  stop(Rule::Type, "this applies an operation on integers to a float");
}

/// Rounds toward zero and saturates. NaN gives 0.
Scalar floatToInteger(double value, const ir::Type& type) {
  llvm::APSInt result(type.bits(), /*isUnsigned=*/!type.isSigned());
  bool isExact = false;
  llvm::APFloat(value).convertToInteger(result, llvm::APFloat::rmTowardZero, &isExact);
  return wrapInteger(result.getZExtValue(), type);
}

} // namespace

Scalar wrapInteger(uint64_t bits, const ir::Type& type) {
  if (type.kind == TypeKind::Bool) return Scalar::number(bits & 1);
  if (type.isSigned()) return Scalar::number(llvm::SignExtend64(bits, type.bits()));
  return Scalar::number(bits & llvm::maxUIntN(type.bits()));
}

Scalar roundFloat(double value, const ir::Type& type) {
  if (type.kind == TypeKind::F64) return Scalar::number(std::bit_cast<uint64_t>(value));
  return Scalar::number(std::bit_cast<uint32_t>(static_cast<float>(value)));
}

double floatOf(const Scalar& scalar, const ir::Type& type) {
  if (type.kind == TypeKind::F64) return std::bit_cast<double>(scalar.bits());
  return std::bit_cast<float>(static_cast<uint32_t>(scalar.bits()));
}

Scalar compute(Operation operation, const ir::Type& type, const Scalar& left, const Scalar& right) {
  if (type.isFloat())
    return computeFloat(operation, type, floatOf(left, type), floatOf(right, type));
  auto bits =
      static_cast<uint64_t>(computeInteger(operation, type, widen(left, type), widen(right, type)));
  return wrapInteger(bits, type);
}

Scalar convert(const Scalar& value, const ir::Type& from, const ir::Type& to) {
  if (from.isFloat())
    return to.isFloat() ? roundFloat(floatOf(value, from), to)
                        : floatToInteger(floatOf(value, from), to);
  if (!to.isFloat()) return wrapInteger(value.bits(), to);
  // By way of a double, a 64-bit integer would be rounded twice.
  Wide exact = widen(value, from);
  return to.kind == TypeKind::F32 ? roundFloat(static_cast<float>(exact), to)
                                  : roundFloat(static_cast<double>(exact), to);
}

Value castBits(ArrayRef<Scalar> lanes, const ir::Type& from, const ir::Type& to) {
  if (!from.isNumber() || !to.isNumber()) unsupported("the bits of a value that is not a number");
  llvm::APInt bits(lanes.size() * from.bits(), 0);
  for (auto [index, lane] : llvm::enumerate(lanes))
    bits.insertBits(lane.bits(), index * from.bits(), from.bits());
  Value result;
  for (unsigned start = 0; start < bits.getBitWidth(); start += to.bits())
    result.push_back(wrapInteger(bits.extractBitsAsZExtValue(to.bits(), start), to));
  return result;
}

} // namespace glen::interpreter
