// Which plain types can be seen as bytes. Their layout is C's, which the language promises, so
// these rules hold before anything is lowered.
#pragma once

#include "ir/types.h"
#include "support/diagnostics.h"

namespace glen::ir {

/// The first type that `isWanted` accepts, among `type` and all that it has in place.
TypeId findInPlace(Types& types, TypeId type, llvm::function_ref<bool(TypeId)> isWanted);

/// Whether a plain type has a raw pointer in it, be that to data or to a C function.
bool holdsPointer(Types& types, TypeId type);

/// Whether a concrete plain type has bytes that are in none of its fields. Every byte of a union
/// has a value, so none counts.
bool hasPadding(Types& types, TypeId type);

/// The error for a call of a builtin that views memory as another type, if its types do not allow
/// it.
std::optional<Diagnostic> checkCast(Types& types, const Signature& signature, Location location);

} // namespace glen::ir
