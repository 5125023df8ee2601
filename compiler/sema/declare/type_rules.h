// Which types may stand where.
#pragma once

#include "ir/types.h"
#include "support/diagnostics.h"

namespace glen::sema {

/// The error, if any, in giving `argument` to the type parameter `parameter` of `owner`.
std::optional<Diagnostic> checkPromises(ir::Types& types, ir::TypeId parameter, ir::TypeId argument,
                                        Symbol owner, Location location);

/// The error, if any, in making `type` from its arguments, which are taken to be valid.
std::optional<Diagnostic> checkFormation(ir::Types& types, ir::TypeId id, Location location);

/// Whether `type` is a number, or a type parameter that promises to be one; and so on.
bool isNumber(const ir::Types& types, ir::TypeId type);
bool isInteger(const ir::Types& types, ir::TypeId type);
bool isFloating(const ir::Types& types, ir::TypeId type);

} // namespace glen::sema
