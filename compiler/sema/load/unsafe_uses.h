#pragma once

#include "support/diagnostics.h"
#include "syntax/file.h"

namespace glen::sema {

/// Reports the first place where a file of `dependency` steps outside the compiler's checks: an
/// `unsafe` block or function, an `extern` function, or an `exported` one, which C would call in
/// place of its own. The file's bodies must have been parsed.
void rejectUnsafeUses(const syntax::File& file, StringRef dependency, Diagnostics& diagnostics);

std::string howToAllowUnsafe(StringRef dependency);

} // namespace glen::sema
