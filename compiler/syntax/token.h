#pragma once

#include "support/source.h"
#include "support/symbol.h"

namespace glen::syntax {

enum class TokenKind : uint8_t {
  End,
  /// Text that the lexer has already reported.
  Error,
  /// A name or a keyword.
  Word,
  /// A name with a `'` after it. `symbol` is the name.
  Region,
  /// `symbol` is the literal without underscores, suffix included.
  Integer,
  Float,
  /// `symbol` is the code point, in decimal.
  Character,

  // A string is an opening quote, then texts and insertions, then a closing quote.
  StringOpen,
  /// `symbol` is the text with its escapes decoded.
  StringText,
  InsertionOpen,
  /// Part of what follows the `:` in an insertion. Insertions of its own may stand between parts.
  FormatText,
  InsertionClose,
  StringClose,

#define GLEN_PUNCTUATION(Name, text) Name,
#include "syntax/punctuation.def"
};

/// How an error message names a kind of token.
std::string describe(TokenKind kind);

struct Token {
  TokenKind kind = TokenKind::End;
  /// Nothing lies between this token and the one before it.
  bool touchesPrevious = false;
  bool startsLine = false;
  Location location;
  uint32_t length = 0;
  Symbol symbol;
  /// For an opening bracket, the index of the token that closes it, or 0 if none does.
  uint32_t closer = 0;

  Location end() const { return Location(location.index + length); }
};
static_assert(sizeof(Token) == 20);

struct Comment {
  Location location;
  /// From the `//` to the end of the line.
  StringRef text;
};

} // namespace glen::syntax
