// The spaces between the pieces of one line.
#include "tools/format/layout.h"

namespace glen::tools {
namespace {

using syntax::TokenKind;

constexpr StringRef Punctuations[] = {
#define GLEN_PUNCTUATION(Name, text) text,
#include "syntax/punctuation.def"
};

bool holdsNext(TokenKind kind) {
  using enum TokenKind;
  return llvm::is_contained({OpenParen, OpenBracket, Dot, DotDot, DotDotEqual, Hash, Attribute},
                            kind);
}

bool holdsPrevious(TokenKind kind) {
  using enum TokenKind;
  return llvm::is_contained(
      {CloseParen, CloseBracket, Dot, Comma, Semicolon, Colon, Question, Bang}, kind);
}

/// `..` is spaced only where it is a function's name.
bool isRange(ArrayRef<Piece> pieces, size_t index) {
  if (pieces[index].kind != TokenKind::DotDot && pieces[index].kind != TokenKind::DotDotEqual)
    return false;
  return !pieces[index + 1].isJoined || pieces[index + 1].kind == TokenKind::CloseBracket;
}

bool startsLongerPunctuation(StringRef left, StringRef right) {
  return llvm::any_of(Punctuations, [&](StringRef longer) {
    return longer.consume_front(left) && !longer.empty() && right.starts_with(longer);
  });
}

/// Whether the piece at `index` and the one before it would be misread with nothing between them.
bool wouldFuse(ArrayRef<Piece> pieces, size_t index) {
  const Piece& left = pieces[index - 1];
  const Piece& right = pieces[index];
  switch (left.kind) {
    case TokenKind::Word: return false;
    case TokenKind::Integer: {
      bool isMember = index > 1 && pieces[index - 2].kind == TokenKind::Dot;
      return !isMember && right.kind == TokenKind::Dot &&
             pieces[index + 1].kind == TokenKind::Integer;
    }
    case TokenKind::Quote: return right.kind == TokenKind::Region;
    case TokenKind::Minus:
      if (right.kind == TokenKind::Minus) return true;
      [[fallthrough]];
    default: return startsLongerPunctuation(left.text, right.text);
  }
}

} // namespace

bool needsSpace(ArrayRef<Piece> pieces, size_t index) {
  const Piece& piece = pieces[index];
  if (index == 0 || piece.kind == TokenKind::End) return false;
  bool touches = piece.isJoined || holdsNext(pieces[index - 1].kind) || holdsPrevious(piece.kind) ||
                 isRange(pieces, index);
  return !touches || wouldFuse(pieces, index);
}

} // namespace glen::tools
