// The parser is the only judge here: each guess is tried on it, and kept if it gets further.
#include "tools/lsp/mend.h"

#include "syntax/parse.h"
#include "tools/tokens.h"

namespace glen::tools::lsp {
namespace {

/// Of those that get equally far the first wins, so closing comes before going on.
constexpr StringRef Fillers[] = {")", "]", "}", " {}", ";", " x", " = x", " => x", " in x"};
/// What may be needed to leave the string insertions that a text ends in.
constexpr StringRef StringEndings[] = {"", "}\"", "}\"\"\"", "}\"}\""};
constexpr unsigned MostRepairs = 40;

bool holds(const syntax::Token& token, size_t offset) {
  return token.location.index <= offset && offset < token.end().index;
}

/// The bounds of the text from the last declaration at or before `cursor` up to the next one.
std::pair<size_t, size_t> declarationAround(const syntax::File& file, size_t cursor, size_t size) {
  size_t start = 0;
  size_t end = size;
  auto narrow = [&](const auto& declarations) {
    for (const auto& declaration : declarations) {
      size_t offset = declaration.heading.start.index;
      if (offset <= cursor) start = std::max(start, offset);
      if (offset > cursor) end = std::min(end, offset);
    }
  };
  narrow(file.functions);
  narrow(file.tests);
  narrow(file.types);
  narrow(file.constants);
  return {start, end};
}

std::optional<size_t> firstError(StringRef text) {
  Sources sources;
  Diagnostics diagnostics;
  syntax::parse(sources, sources.add("", text), diagnostics);
  if (diagnostics.empty()) return std::nullopt;
  return diagnostics.sorted().front()->location.index;
}

/// The text of one declaration, and the offset of the cursor in it.
struct Piece {
  Piece withInsertion(size_t at, StringRef filler) const {
    return {std::string(text).insert(at, filler), cursor + (at <= cursor ? filler.size() : 0)};
  }

  std::string text;
  size_t cursor = 0;
};

void closeStrings(std::string& text) {
  const StringRef* ending = llvm::find_if(StringEndings, [&](StringRef ending) {
    std::vector<syntax::Token> tokens = tokensOf(text + ending.str());
    return tokens.size() < 2 || tokens[tokens.size() - 2].kind != syntax::TokenKind::Error;
  });
  if (ending != std::end(StringEndings)) text += *ending;
}

/// Turns the token at or after `error` into spaces, unless the cursor is on it.
std::optional<Piece> withoutToken(Piece piece, size_t error) {
  std::vector<syntax::Token> tokens = tokensOf(piece.text);
  auto token = std::ranges::lower_bound(tokens, Location(error), {}, &syntax::Token::location);
  if (token == tokens.end() || token->length == 0 || holds(*token, piece.cursor))
    return std::nullopt;
  for (char& byte : llvm::MutableArrayRef(&piece.text[token->location.index], token->length))
    if (byte != '\n') byte = ' ';
  return piece;
}

/// How many bytes the parser leaves unread.
size_t bytesLeft(const Piece& piece) {
  return piece.text.size() - firstError(piece.text).value_or(piece.text.size());
}

/// The small change at `error` with which the parser gets furthest.
std::optional<Piece> repair(const Piece& piece, size_t error) {
  std::optional<Piece> best;
  size_t leastLeft = piece.text.size() - error + 1;
  auto consider = [&](Piece changed) {
    if (size_t left = bytesLeft(changed); left < leastLeft) {
      leastLeft = left;
      best = std::move(changed);
    }
  };
  for (StringRef filler : Fillers) {
    bool mayShutCursorOut = filler == "}" && error <= piece.cursor;
    if (leastLeft > 0 && !mayShutCursorOut) consider(piece.withInsertion(error, filler));
  }
  if (std::optional<Piece> shorter = withoutToken(piece, error); shorter && leastLeft > 0)
    consider(std::move(*shorter));
  return best;
}

Piece cutAndRepair(Piece piece, size_t cut) {
  piece.text.resize(std::min(cut, piece.text.size()));
  closeStrings(piece.text);
  for (unsigned repairs = 0; repairs < MostRepairs; ++repairs) {
    std::optional<size_t> error = firstError(piece.text);
    std::optional<Piece> repaired = error ? repair(piece, *error) : std::nullopt;
    if (!repaired) break;
    piece = std::move(*repaired);
  }
  return piece;
}

} // namespace

std::optional<size_t> Draft::tokenAtCursor() const {
  auto token = llvm::find_if(tokens, [&](const auto& token) { return holds(token, cursor); });
  if (token == tokens.end()) return std::nullopt;
  return token - tokens.begin();
}

Draft mend(StringRef text, size_t cursor, size_t cut) {
  Sources sources;
  Diagnostics ignored;
  FileId file = sources.add("", text);
  text = sources[file].text;
  auto [start, end] = declarationAround(syntax::parse(sources, file, ignored), cursor, text.size());
  StringRef written = text.slice(start, end);
  Piece piece{written.str(), cursor - start};
  // A name that ends its line may parse as the start of the next one, as in `na x = 1;`.
  bool endsLine = text.substr(cursor + 1).ltrim(" \t\r").starts_with("\n");
  if (endsLine || firstError(written)) piece = cutAndRepair(piece, cut - start);
  StringRef mended = piece.text;
  std::string lostLines(written.count('\n') - mended.count('\n'), '\n');
  return {.text = llvm::join_items("", text.take_front(start), mended, lostLines, text.substr(end)),
          .cursor = start + piece.cursor,
          .tokens = tokensOf(mended, Location(start))};
}

} // namespace glen::tools::lsp
