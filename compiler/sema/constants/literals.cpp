#include "sema/constants/literals.h"

#include "sema/constants/fold.h"
#include "sema/declare/type_rules.h"

namespace glen::sema {
namespace {

/// A type parameter may be any number type, so it takes only what fits them all.
bool fitsInteger(uint64_t magnitude, bool isNegative, const ir::Type& type) {
  if (!type.isInteger()) return magnitude <= INT8_MAX && !isNegative;
  if (!type.isSigned())
    return isNegative ? magnitude == 0 : magnitude <= llvm::maxUIntN(type.bits());
  return magnitude <= static_cast<uint64_t>(llvm::maxIntN(type.bits())) + (isNegative ? 1 : 0);
}

} // namespace

bool literalFits(const ir::Types& types, syntax::Untyped kind, ir::TypeId type) {
  return kind == syntax::Untyped::Float ? isFloating(types, type) : isNumber(types, type);
}

ir::TypeId literalType(const ir::Types& types, syntax::Node literal, ir::TypeId expected) {
  if (literal[0]) return ir::basicTypeNamed(literal[0].symbol());
  return expected && literalFits(types, literal.untyped(), expected)
             ? expected
             : defaultType(literal.untyped());
}

std::optional<uint64_t> integerValue(syntax::Node literal, const ir::Type& type) {
  std::optional<uint64_t> magnitude = parseInteger(literal.symbol());
  bool isNegative = literal.has(syntax::NodeFlag::Negative);
  if (!magnitude || !fitsInteger(*magnitude, isNegative, type)) return std::nullopt;
  return isNegative ? -*magnitude : *magnitude;
}

} // namespace glen::sema
