// Chooses the breaks in one pass. Running totals answer "does it fit?" in constant time.
#include "tools/format/layout.h"

namespace glen::tools {
namespace {

using syntax::TokenKind;

/// In code points. A string of several lines counts as the wider of its ends.
unsigned widthOf(StringRef text) {
  auto count = [](StringRef line) -> unsigned {
    return llvm::count_if(line.rtrim('\r'), [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  return std::max(count(text.split('\n').first), count(text.rsplit('\n').second));
}

/// Measures runs of pieces as they would be on one line.
class Ruler {
public:
  Ruler(const Script& script, const Layout& layout)
      : gaps_(layout.gaps), columns_(gaps_.size() + 1), nextForced_(gaps_.size()),
        nextChance_(gaps_.size()) {
    for (auto [index, piece] : llvm::enumerate(script.pieces))
      columns_[index + 1] = columns_[index] + gaps_[index].hasSpace + widthOf(piece.text);
    // The last gap must break, so each search ends there.
    for (size_t index = gaps_.size(); index-- > 0;) {
      const Gap& gap = gaps_[index];
      bool isChance = gap.mustBreak || (gap.group && !layout.groups[gap.group].isLastResort);
      nextForced_[index] = gap.mustBreak ? index : nextForced_[index + 1];
      nextChance_[index] = isChance ? index : nextChance_[index + 1];
    }
  }

  /// Whether the gaps before the pieces from `first` up to `to` can all stay.
  bool canStay(uint32_t first, uint32_t to) const { return nextForced_[first] >= to; }

  /// The width of those gaps and pieces, and of the rest up to the next chance to break.
  unsigned width(uint32_t first, uint32_t to) const {
    uint32_t stop = nextChance_[to];
    return columns_[stop] - columns_[first] + gaps_[stop].addsComma;
  }

private:
  ArrayRef<Gap> gaps_;
  std::vector<uint32_t> columns_;
  std::vector<uint32_t> nextForced_;
  std::vector<uint32_t> nextChance_;
};

class Printer {
public:
  Printer(const Script& script, const Layout& layout)
      : pieces_(script.pieces), layout_(layout), ruler_(script, layout), indents_(pieces_.size()),
        choices_(layout.groups.size()) {}

  std::string print() {
    for (uint32_t index = 0; index < pieces_.size(); ++index) {
      if (breaksBefore(index))
        startLine(index);
      else if (layout_.gaps[index].hasSpace)
        write(" ");
      indents_[index] = indent_;
      write(pieces_[index].text);
    }
    return std::move(text_);
  }

private:
  enum class Choice : uint8_t { Open, Stays, Breaks };

  bool breaksBefore(uint32_t piece) {
    const Gap& gap = layout_.gaps[piece];
    if (!gap.group) return gap.mustBreak;
    Choice& choice = choices_[gap.group.index];
    if (choice == Choice::Open)
      choice = stays(layout_.groups[gap.group], piece) ? Choice::Stays : Choice::Breaks;
    return gap.mustBreak || choice == Choice::Breaks;
  }

  bool stays(const Group& group, uint32_t piece) const {
    if (group.parent && choices_[group.parent.index] == Choice::Stays) return true;
    if (group.from < lineStart_ || !ruler_.canStay(piece, group.to)) return false;
    unsigned width = ruler_.width(piece, group.to);
    if (column_ + width <= LineWidth) return true;
    return group.mustHelp && indentOf(piece) + width - layout_.gaps[piece].hasSpace > LineWidth;
  }

  unsigned indentOf(uint32_t piece) const {
    if (const std::optional<Indent>& indent = layout_.gaps[piece].indent)
      return indents_[indent->anchor] + indent->columns;
    bool isContinuing = !layout_.gaps[lineStart_].indent;
    return isContinuing ? indent_ : indent_ + ContinuationIndent;
  }

  /// Ends the line, writes the comments before `piece`, and indents for it.
  void startLine(uint32_t piece) {
    const Gap& gap = layout_.gaps[piece];
    unsigned indent = indentOf(piece);
    BlankLine blankLine = firstBlankLine(piece);
    if (gap.addsComma) write(",");
    for (const Remark& remark : pieces_[piece].remarks) {
      if (remark.distance == Distance::SameLine && !text_.empty()) {
        write(" ");
      } else {
        newLine(indent + gap.contentIndent, blankLine, remark.distance);
        blankLine = BlankLine::Kept;
      }
      write(remark.text);
    }
    bool closes = gap.contentIndent > 0 || pieces_[piece].kind == TokenKind::End;
    newLine(indent, closes ? BlankLine::Removed : blankLine, pieces_[piece].distance);
    indent_ = indent;
    lineStart_ = piece;
  }

  /// The rule for the first new line in the gap before `piece`, which may be a comment's.
  BlankLine firstBlankLine(uint32_t piece) const {
    BlankLine rule = layout_.gaps[piece].blankLine;
    if (rule != BlankLine::AfterBody) return rule;
    return lineStart_ + 1 == piece ? BlankLine::Added : BlankLine::Kept;
  }

  void newLine(unsigned indent, BlankLine rule, Distance original) {
    bool isKept = rule == BlankLine::Kept && original == Distance::BlankLine;
    if (!text_.empty()) text_ += isKept || rule == BlankLine::Added ? "\n\n" : "\n";
    text_.append(indent, ' ');
    column_ = indent;
  }

  /// A carriage return can only be part of a line's end, which has none in a string's value.
  void write(StringRef text) {
    llvm::copy_if(text, std::back_inserter(text_), [](char byte) { return byte != '\r'; });
    column_ += widthOf(text);
  }

  ArrayRef<Piece> pieces_;
  const Layout& layout_;
  Ruler ruler_;
  std::string text_;
  /// For each piece so far, the indentation of its line.
  std::vector<unsigned> indents_;
  std::vector<Choice> choices_;
  /// The first piece of the current line.
  uint32_t lineStart_ = 0;
  unsigned indent_ = 0;
  unsigned column_ = 0;
};

} // namespace

std::string printLayout(const Script& script, const Layout& layout) {
  return Printer(script, layout).print();
}

} // namespace glen::tools
