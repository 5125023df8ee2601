// A file reduced to what the formatter must keep: its text in pieces, and how they are grouped.
#pragma once

#include "support/diagnostics.h"
#include "syntax/outline.h"

namespace glen::tools {

/// What stood between something and the piece or comment before it. Each includes those above it.
enum class Distance : uint8_t { SameLine, NewLine, BlankLine };

struct Remark {
  /// A comment, without spaces at its end.
  StringRef text;
  Distance distance;
};

/// A token, or a whole string with its insertions.
struct Piece {
  syntax::TokenKind kind;
  Location location;
  StringRef text;
  Distance distance = Distance::SameLine;
  /// The parser says that it makes one unit with the piece before it.
  bool isJoined = false;
  /// The comments between it and the piece before it.
  SmallVector<Remark, 0> remarks;
};

struct Script {
  /// Ends with an empty piece, and leaves out the trailing commas that mean nothing.
  std::vector<Piece> pieces;
  /// As in `syntax::Outline`, but with indices of pieces.
  std::vector<syntax::Phrase> phrases;
  std::vector<uint32_t> declarations;
};

/// Gives nothing if the file has a syntax error. The result refers to the file's text.
std::optional<Script> readScript(const Sources& sources, FileId file, Diagnostics& diagnostics);

/// The first piece of `script` where `other` differs in more than spacing, or null if none does.
const Piece* findDifference(const Script& script, const Script& other);

} // namespace glen::tools
