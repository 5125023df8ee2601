#pragma once

#include "support/diagnostics.h"
#include "syntax/file.h"
#include "syntax/outline.h"

namespace glen::syntax {

/// When the bodies of functions are parsed.
enum class Bodies : uint8_t { AtOnce, OnDemand };

/// Parses a file, and reports the first syntax error of each declaration.
/// Vale's alternative spellings are reduced to Glen's own. Fills in `outline`, if one is given.
File parse(const Sources& sources, FileId source, Diagnostics& diagnostics,
           Bodies bodies = Bodies::AtOnce, Outline* outline = nullptr);

/// The body of one of the file's functions. One that was skipped is added to the file's tree.
Node bodyOf(const FunctionDeclaration& function, const File& file, Diagnostics& diagnostics);

/// Prints the declarations whose names `isWanted` accepts.
void print(const File& file, llvm::function_ref<bool(StringRef)> isWanted, llvm::raw_ostream& out);

} // namespace glen::syntax
