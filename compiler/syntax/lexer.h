#pragma once

#include "support/diagnostics.h"
#include "syntax/token.h"

namespace glen::syntax {

struct Tokens {
  /// Ends with an `End` token.
  std::vector<Token> tokens;
  std::vector<Comment> comments;
};

/// Whether the file is in Vale's dialect.
bool isVale(const SourceFile& file);

Tokens lex(const SourceFile& file, Diagnostics& diagnostics);

} // namespace glen::syntax
