// The types of number literals.
#pragma once

#include "ir/types.h"
#include "syntax/parse.h"

namespace glen::sema {

inline ir::TypeId defaultType(syntax::Untyped kind) {
  return kind == syntax::Untyped::Float ? ir::FloatType : ir::IntType;
}

bool literalFits(const ir::Types& types, syntax::Untyped kind, ir::TypeId type);
/// That of its suffix, or else `expected` if it can have that, or else the default.
ir::TypeId literalType(const ir::Types& types, syntax::Node literal, ir::TypeId expected);
/// The bits of an integer literal, if its value is in the range of `type`.
std::optional<uint64_t> integerValue(syntax::Node literal, const ir::Type& type);

} // namespace glen::sema
