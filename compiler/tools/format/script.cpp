#include "tools/format/script.h"

#include "syntax/parse.h"

#include "llvm/ADT/BitVector.h"

namespace glen::tools {
namespace {

using syntax::Form;
using syntax::Phrase;
using syntax::Token;
using syntax::TokenKind;

bool hasOptionalComma(const Phrase& phrase) {
  switch (phrase.form) {
    case Form::Tuple:
    case Form::TupleType: return phrase.items.size() > 1;
    case Form::Arguments:
    case Form::Details:
    case Form::Elements:
    case Form::Arms: return true;
    default: return false;
  }
}

llvm::BitVector findOptionalCommas(const syntax::Outline& outline) {
  llvm::BitVector commas(outline.tokens.size());
  for (const Phrase& phrase : outline.phrases)
    if (hasOptionalComma(phrase) && outline.tokens[phrase.end - 2].kind == TokenKind::Comma)
      commas.set(phrase.end - 2);
  return commas;
}

/// Cuts a file's text into pieces, from its start to its end.
class Cutter {
public:
  Cutter(const SourceFile& source, ArrayRef<syntax::Comment> comments)
      : source_(source), comments_(comments), at_(source.start) {}

  /// The piece from `first` to `last`, with the comments since the piece before it.
  Piece cut(const Token& first, const Token& last) {
    Piece piece{.kind = first.kind, .location = first.location};
    for (; !comments_.empty() && comments_.front().location < first.location;
         comments_.consume_front()) {
      const syntax::Comment& comment = comments_.front();
      // A comment in an insertion is part of its string.
      if (comment.location < at_) continue;
      piece.remarks.push_back({comment.text.rtrim(), skipTo(comment.location)});
      at_ = Location(at_.index + comment.text.size());
    }
    piece.distance = skipTo(first.location);
    piece.text = takeTo(last.end());
    return piece;
  }

private:
  StringRef takeTo(Location end) {
    return StringRef(source_.text)
        .slice(source_.offsetOf(std::exchange(at_, end)), source_.offsetOf(end));
  }

  Distance skipTo(Location end) {
    return static_cast<Distance>(std::min<size_t>(takeTo(end).count('\n'), 2));
  }

  const SourceFile& source_;
  ArrayRef<syntax::Comment> comments_;
  Location at_;
};

bool isSamePiece(const Piece& a, const Piece& b) {
  auto lines = [](const Piece& piece) {
    return llvm::map_range(llvm::split(piece.text, '\n'),
                           [](StringRef line) { return line.rtrim('\r'); });
  };
  return a.kind == b.kind && a.isJoined == b.isJoined && llvm::equal(lines(a), lines(b)) &&
         std::ranges::equal(a.remarks, b.remarks, {}, &Remark::text, &Remark::text);
}

bool isSamePhrase(const Phrase& a, const Phrase& b) {
  return std::tie(a.form, a.head, a.first, a.end, a.items) ==
         std::tie(b.form, b.head, b.first, b.end, b.items);
}

} // namespace

std::optional<Script> readScript(const Sources& sources, FileId file, Diagnostics& diagnostics) {
  size_t errorsBefore = diagnostics.count();
  syntax::Outline outline;
  syntax::File parsed = syntax::parse(sources, file, diagnostics, syntax::Bodies::AtOnce, &outline);
  if (diagnostics.count() > errorsBefore) return std::nullopt;

  Script script;
  llvm::BitVector isLeftOut = findOptionalCommas(outline);
  Cutter cutter(sources[file], parsed.comments);
  // For a token that is left out, this gives the next piece.
  std::vector<uint32_t> pieceOf(outline.tokens.size());
  for (size_t index = 0; index < outline.tokens.size(); ++index) {
    pieceOf[index] = script.pieces.size();
    if (isLeftOut[index]) continue;
    const Token& first = outline.tokens[index];
    if (first.kind == TokenKind::StringOpen) index = first.closer;
    script.pieces.push_back(cutter.cut(first, outline.tokens[index]));
  }

  auto translate = [&](uint32_t& position) { position = pieceOf[position]; };
  for (uint32_t joint : outline.joints) script.pieces[pieceOf[joint]].isJoined = true;
  script.phrases = std::move(outline.phrases);
  for (Phrase& phrase : script.phrases) {
    for (uint32_t* position : {&phrase.head, &phrase.first, &phrase.end}) translate(*position);
    llvm::for_each(phrase.items, translate);
  }
  script.declarations = std::move(outline.openItems);
  llvm::for_each(script.declarations, translate);
  return script;
}

const Piece* findDifference(const Script& script, const Script& other) {
  // Both end with the empty piece, so a difference in length shows as a difference in pieces.
  auto piece = std::ranges::mismatch(script.pieces, other.pieces, isSamePiece).in1;
  if (piece != script.pieces.end()) return &*piece;
  auto [phrase, otherPhrase] = std::ranges::mismatch(script.phrases, other.phrases, isSamePhrase);
  if (phrase != script.phrases.end()) return &script.pieces[phrase->first];
  return otherPhrase == other.phrases.end() ? nullptr : &script.pieces[otherPhrase->first];
}

} // namespace glen::tools
