// Where a script's lines must, may and may not break. All positions are indices of pieces.
#pragma once

#include "tools/format/script.h"

namespace glen::tools {

inline constexpr unsigned LineWidth = 100;
/// For what stands between braces, or between an array's brackets.
inline constexpr unsigned BlockIndent = 2;
/// For the rest of a line that was too long.
inline constexpr unsigned ContinuationIndent = 4;

using GroupId = Id<struct GroupTag>;

/// Gaps that all break, or all stay. The choice is made at the first: they stay if the line that
/// holds `from` can also hold all before `to`, and what follows that up to the next chance to
/// break.
struct Group {
  uint32_t from;
  uint32_t to;
  /// If that one stays, so does this.
  GroupId parent;
  /// Other groups break as though this one could not.
  bool isLastResort = false;
  /// It stays if the next line would be too long as well.
  bool mustHelp = false;
};

/// The place of a line, as a number of columns to the right of the line that holds `anchor`.
struct Indent {
  uint32_t anchor;
  unsigned columns;
};

enum class BlankLine : uint8_t {
  Removed,
  Kept,
  /// Kept, and added if the line before it holds only a closing brace.
  AfterBody,
  Added,
};

/// What comes before a piece. A gap that has a comment always breaks.
struct Gap {
  /// If it does not break.
  bool hasSpace = false;
  bool mustBreak = false;
  GroupId group;

  // If it breaks:
  /// Without one, the piece continues the line before it.
  std::optional<Indent> indent;
  /// The piece closes brackets, and comments are indented this much further, like their contents.
  unsigned contentIndent = 0;
  bool addsComma = false;
  BlankLine blankLine = BlankLine::Removed;
};

struct Layout {
  /// One for each piece.
  std::vector<Gap> gaps;
  IdVector<GroupId, Group> groups;
};

/// Whether the piece at `index` needs a space before it when it does not start a line.
bool needsSpace(ArrayRef<Piece> pieces, size_t index);

/// Applies Glen's style to a script.
Layout planLayout(const Script& script);

/// Chooses the breaks, and gives the text.
std::string printLayout(const Script& script, const Layout& layout);

} // namespace glen::tools
