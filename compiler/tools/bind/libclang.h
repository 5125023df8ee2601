// libclang, which is loaded when it is first used, so that no other command needs it or waits for
// it.
#pragma once

#include "support/common.h"

#include <clang-c/Index.h>

namespace glen::tools::bind {

struct LibClang {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GLEN_CLANG_FUNCTION(name) decltype(&clang_##name) name = nullptr;
#include "tools/bind/libclang.def"
};

/// Throws a `Refusal`, which names the package to install, if the library cannot be loaded.
const LibClang& clang();

/// Copies the string, and frees it.
std::string takeText(CXString text);

/// Empty for what C leaves without a name.
std::string nameOf(CXCursor cursor);

/// Whether the declaration, as clang prints it with its macros expanded, holds one of `texts`. That
/// finds the attributes for which libclang has no function.
bool declarationHolds(CXCursor declaration, ArrayRef<StringRef> texts);
std::vector<CXCursor> childrenOf(CXCursor parent);
/// Includes the fields that stand for anonymous structs and unions.
std::vector<CXCursor> fieldsOf(CXType record);

/// The same for all declarations of one thing.
using Identity = const void*;
Identity identityOf(CXCursor declaration);

/// A place in a file. One inside a macro's expansion is that of the macro's use.
struct Position {
  CXFile file = nullptr;
  unsigned line = 0;
  unsigned column = 0;
  unsigned offset = 0;
};

Position positionOf(CXSourceLocation location);
inline Position positionOf(CXCursor cursor) {
  return positionOf(clang().getCursorLocation(cursor));
}

} // namespace glen::tools::bind
