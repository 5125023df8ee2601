#pragma once

#include "support/diagnostics.h"
#include "syntax/token.h"

namespace glen::syntax {

struct Tokens {
  /// Ends with an `End` token.
  std::vector<Token> tokens;
  std::vector<Comment> comments;
};

Tokens lex(const SourceFile& file, Diagnostics& diagnostics);

} // namespace glen::syntax
