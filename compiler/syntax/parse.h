#pragma once

#include "support/diagnostics.h"
#include "syntax/file.h"
#include "syntax/outline.h"

namespace glen::syntax {

/// Parses a file, and reports the first syntax error of each declaration.
/// Vale's alternative spellings are reduced to Glen's own. Fills in `outline`, if one is given.
File parse(const Sources& sources, FileId source, Diagnostics& diagnostics,
           Outline* outline = nullptr);

/// Prints the declarations whose names `isWanted` accepts.
void print(const File& file, llvm::function_ref<bool(StringRef)> isWanted, llvm::raw_ostream& out);

} // namespace glen::syntax
