#include "tools/tokens.h"

#include "syntax/lexer.h"

namespace glen::tools {

std::vector<syntax::Token> tokensOf(StringRef text, Location start) {
  Diagnostics ignored;
  return syntax::lex({.text = text.str(), .start = start}, ignored).tokens;
}

bool isWord(StringRef text) {
  syntax::Token first = tokensOf(text).front();
  return first.kind == syntax::TokenKind::Word && first.length == text.size();
}

} // namespace glen::tools
