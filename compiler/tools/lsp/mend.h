// Makes half-written code parse, since sema does not look inside a body with a syntax error.
#pragma once

#include "syntax/token.h"

namespace glen::tools::lsp {

/// A file's text in which the declaration at the cursor may have been mended.
/// Every other declaration is on the lines where it was.
struct Draft {
  /// The index of the token that holds the byte at the cursor, if any does.
  std::optional<size_t> tokenAtCursor() const;

  std::string text;
  size_t cursor = 0;
  /// Those of the declaration. Their locations are offsets into `text`.
  std::vector<syntax::Token> tokens;
};

/// If the declaration around the byte at `cursor` is unfinished, this drops what it has from `cut`
/// on, and adds whatever the parser then misses. That may not be enough.
Draft mend(StringRef text, size_t cursor, size_t cut);

} // namespace glen::tools::lsp
