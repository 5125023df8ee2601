// The compiler's lexer, for pieces of text that are not files of a program.
#pragma once

#include "syntax/token.h"

namespace glen::tools {

/// The tokens of `text`, which stands at `start`, with the `End` token. Errors are not reported.
std::vector<syntax::Token> tokensOf(StringRef text, Location start = Location(0));

/// Whether `text` is one word, which may be a keyword.
bool isWord(StringRef text);

} // namespace glen::tools
