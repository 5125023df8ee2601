#pragma once

#include "tools/bind/translation_unit.h"

namespace glen::tools::bind {

/// `text` as it can stand on one line of Glen: valid UTF-8, with spaces for control characters.
std::string printable(StringRef text);

/// Finds the comments of declarations. libclang's own choice is not used: it gives macros none,
/// and takes a comment that follows a function, as zlib's do, for that of the next one.
class Comments {
public:
  explicit Comments(const TranslationUnit& unit) : unit_(unit) {}

  /// As `///` lines. It is the comment at the end of the declaration's last line, or else the one
  /// right above it, or else, for a function, one right below it that a blank line follows.
  std::string of(CXCursor declaration);
  /// The same for a field or an enumerator, which has none if it is on its parent's first line.
  std::string ofMember(CXCursor member, CXCursor parent);

private:
  /// One comment, or a run of `//` lines.
  struct Block {
    Position start;
    Position end;
    bool followsCode = false;
    bool precedesBlankLine = false;
  };

  const std::vector<Block>& blocksIn(CXFile file);
  const Block* find(Position start, Position end, bool looksBelow);

  const TranslationUnit& unit_;
  DenseMap<CXFile, std::vector<Block>> blocks_;
};

} // namespace glen::tools::bind
