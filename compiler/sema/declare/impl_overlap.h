// Generic code chooses an impl before its type arguments are known, so no two may ever be the same.
#pragma once

#include "ir/program.h"

namespace glen::sema {

/// Whether some type arguments make the two impls be of one interface for one type.
bool mayCoincide(const ir::Types& types, const ir::Impl& first, const ir::Impl& second);

} // namespace glen::sema
