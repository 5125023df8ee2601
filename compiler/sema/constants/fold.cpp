#include "sema/constants/fold.h"

#include "llvm/ADT/APSInt.h"

namespace glen::sema {
namespace {

using ir::Operation;

std::optional<llvm::APSInt> foldInteger(Operation operation, const llvm::APSInt& a,
                                        const llvm::APSInt& b) {
  auto shift = static_cast<unsigned>(b.getZExtValue() % a.getBitWidth());
  switch (operation) {
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::Divide: return b.isZero() ? std::nullopt : std::optional(a / b);
    case Operation::Remainder: return b.isZero() ? std::nullopt : std::optional(a % b);
    case Operation::And: return a & b;
    case Operation::Or: return a | b;
    case Operation::Xor: return a ^ b;
    case Operation::ShiftLeft: return a << shift;
    case Operation::ShiftRight: return a >> shift;
    case Operation::Complement: return ~a;
    case Operation::Negate: return -a;
    default: return std::nullopt;
  }
}

template <typename Float>
std::optional<double> foldFloat(Operation operation, Float a, Float b) {
  switch (operation) {
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::Divide: return a / b;
    case Operation::Negate: return -a;
    default: return std::nullopt;
  }
}

} // namespace

std::optional<Operation> operationNamed(Symbol name, size_t operandCount) {
  if (operandCount == 1) {
    if (name == word::Minus) return Operation::Negate;
    if (name == word::Complement || name == word::Not) return Operation::Complement;
    return std::nullopt;
  }
  // The operators' symbols are in the order of their operations.
  static_assert(word::NotEqual.index - word::Plus.index == uint32_t(Operation::NotEqual));
  if (operandCount != 2 || name < word::Plus || name > word::NotEqual || name == word::Complement)
    return std::nullopt;
  return static_cast<Operation>(name.index - word::Plus.index);
}

std::optional<uint64_t> parseInteger(Symbol digits) {
  StringRef text = spelling(digits);
  unsigned radix = 10;
  if (text.size() > 2 && text.front() == '0' && llvm::isAlpha(text[1])) {
    char letter = llvm::toLower(text[1]);
    radix = letter == 'x' ? 16 : letter == 'o' ? 8 : 2;
    text = text.drop_front(2);
  }
  uint64_t value = 0;
  return text.getAsInteger(radix, value) ? std::nullopt : std::optional(value);
}

std::optional<ir::Constant> fold(Operation operation, const ir::Type& type,
                                 const ir::Constant& left, const ir::Constant& right) {
  if (type.isFloat()) {
    std::optional<double> real =
        type.kind == ir::TypeKind::F32
            ? foldFloat(operation, static_cast<float>(left.real), static_cast<float>(right.real))
            : foldFloat(operation, left.real, right.real);
    if (!real) return std::nullopt;
    return ir::Constant{.kind = ir::Constant::Kind::Float, .real = *real};
  }
  if (!type.isInteger()) return std::nullopt;
  auto widen = [&](uint64_t bits) {
    return llvm::APSInt(llvm::APInt(64, bits).trunc(type.bits()), !type.isSigned());
  };
  std::optional<llvm::APSInt> value =
      foldInteger(operation, widen(left.integer), widen(right.integer));
  if (!value) return std::nullopt;
  return ir::Constant{.kind = ir::Constant::Kind::Integer,
                      .integer = value->extOrTrunc(64).getZExtValue()};
}

} // namespace glen::sema
