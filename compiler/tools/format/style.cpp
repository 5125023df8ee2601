// Glen's style: the breaks that each form of phrase offers.
//
// The author's blank lines are kept, and so is a line break after an opening brace or an attribute,
// between the rows of an array, or before every call of a chain. All else follows from the width.
#include "tools/format/layout.h"

namespace glen::tools {
namespace {

using syntax::Form;
using syntax::Phrase;
using syntax::TokenKind;

class Planner {
public:
  explicit Planner(const Script& script) : pieces_(script.pieces), gaps_(layout_.gaps) {
    gaps_.resize(pieces_.size());
    for (auto [index, gap] : llvm::enumerate(gaps_)) {
      gap.hasSpace = needsSpace(pieces_, index);
      gap.mustBreak = !pieces_[index].remarks.empty();
    }
    for (const Phrase& phrase : script.phrases) plan(phrase);
    planDeclarations(script.declarations);
  }

  Layout take() { return std::move(layout_); }

private:
  void plan(const Phrase& phrase) {
    switch (phrase.form) {
      case Form::Arguments:
      case Form::Details:
      case Form::Tuple:
      case Form::TupleType: return planList(phrase);
      case Form::Elements: return planArray(phrase);
      case Form::Statements:
      case Form::Members:
      case Form::Methods:
      case Form::Arms: return planBraces(phrase);
      case Form::Attribute: return planAttribute(phrase);
      case Form::Bounds: return planBounds(phrase);
      case Form::Chain: return planChain(phrase);
      case Form::Operation: return planOperation(phrase);
      case Form::Introducer: return planValue(phrase.end);
    }
  }

  Gap& offer(uint32_t piece, GroupId group, Indent indent) {
    gaps_[piece].group = group;
    gaps_[piece].indent = indent;
    return gaps_[piece];
  }

  /// Offers a break that is taken only if what lies between it and `to` does not fit.
  Gap& offerAlone(uint32_t piece, uint32_t to, Indent indent) {
    return offer(piece, layout_.groups.add({.from = piece - 1, .to = to}), indent);
  }

  bool startedLine(uint32_t piece) const { return pieces_[piece].distance != Distance::SameLine; }
  bool hasRemarks(uint32_t piece) const { return !pieces_[piece].remarks.empty(); }
  static bool isEmpty(const Phrase& phrase) { return phrase.end == phrase.first + 2; }

  void planDeclarations(ArrayRef<uint32_t> starts) {
    auto startLine = [&](uint32_t piece, BlankLine blankLine) {
      gaps_[piece] = {.mustBreak = true, .indent = Indent{0, 0}, .blankLine = blankLine};
    };
    for (auto [index, start] : llvm::enumerate(starts)) {
      // Where two shared a line, their author has not said how to group them.
      bool standsApart = index > 0 && !startedLine(start) && !areAlike(starts[index - 1], start);
      startLine(start, standsApart ? BlankLine::Added : BlankLine::AfterBody);
    }
    startLine(pieces_.size() - 1, BlankLine::Kept);
  }

  /// Whether two declarations in a row are both imports, both constants, or the like.
  bool areAlike(uint32_t first, uint32_t second) const {
    return pieces_[second - 1].kind == TokenKind::Semicolon &&
           pieces_[first].text == pieces_[second].text;
  }

  void planAttribute(const Phrase& attribute) {
    uint32_t next = attribute.end;
    offerAlone(next, next + 1, {attribute.first, 0}).mustBreak |= startedLine(next);
  }

  void planCloser(const Phrase& brackets, unsigned contentIndent) {
    Gap& gap = gaps_[brackets.end - 1];
    gap.indent = {brackets.head, 0};
    gap.contentIndent = contentIndent;
    gap.blankLine = isEmpty(brackets) ? BlankLine::Removed : BlankLine::Kept;
  }

  /// The blocks of one `if` share their head, and so their group.
  void planBraces(const Phrase& braces) {
    uint32_t closer = braces.end - 1;
    gaps_[braces.first].indent = {braces.head, 0};
    if (pieces_[braces.end].text == "else") gaps_[braces.end].indent = {braces.head, 0};
    planCloser(braces, BlockIndent);
    if (isEmpty(braces) && !hasRemarks(closer)) return;

    uint32_t start = firstContents_.try_emplace(braces.head, braces.first + 1).first->second;
    GroupId group =
        start > braces.first ? layout_.groups.add({.from = braces.head}) : gaps_[start].group;
    layout_.groups[group].to = braces.end;
    bodyEndingAt_[braces.end] = start;
    gaps_[closer].group = group;
    if (isEmpty(braces)) return;

    Indent inside{braces.head, BlockIndent};
    for (uint32_t item : braces.items) offer(item, group, inside).blankLine = BlankLine::Kept;
    Gap& opening = offer(braces.first + 1, group, inside);
    opening.mustBreak |= isCrowded(braces) || startedLine(braces.first + 1);
    opening.blankLine = BlankLine::Removed;
    gaps_[closer].addsComma = braces.form == Form::Arms && wantsLastComma(braces);
  }

  /// Whether there is too much between the braces for one line, however short it is.
  bool isCrowded(const Phrase& braces) const {
    if (braces.form == Form::Members) return false;
    // With no comma before it, an arm could be read as an infix name.
    if (braces.form == Form::Arms) return !hasAllCommas(braces);
    bool endsInStatements = pieces_[braces.end - 2].kind == TokenKind::CloseBrace &&
                            pieces_[braces.end - 3].kind == TokenKind::Semicolon;
    return braces.items.size() > 1 || endsInStatements;
  }

  /// An arm that ends in a brace needs no comma, so the last one follows the lead of the others.
  bool wantsLastComma(const Phrase& arms) const {
    return pieces_[arms.end - 2].kind != TokenKind::CloseBrace || hasAllCommas(arms);
  }

  bool hasAllCommas(const Phrase& arms) const {
    auto followsComma = [&](uint32_t arm) { return pieces_[arm - 1].kind == TokenKind::Comma; };
    return llvm::all_of(llvm::drop_begin(arms.items), followsComma);
  }

  /// Elements fill their lines. Rows that the author made are kept.
  void planArray(const Phrase& array) {
    uint32_t closer = array.end - 1;
    planCloser(array, BlockIndent);
    if (isEmpty(array)) return;

    GroupId group = layout_.groups.add({.from = array.first, .to = array.end});
    Indent inside{array.first, BlockIndent};
    bool hasRows = startedLine(array.first + 1);
    offer(array.first + 1, group, inside).mustBreak |= hasRows;
    for (size_t index = 1; index < array.items.size(); ++index) {
      uint32_t item = array.items[index];
      uint32_t end = index + 1 < array.items.size() ? array.items[index + 1] : closer;
      GroupId own =
          layout_.groups.add({.from = array.items[index - 1], .to = end, .parent = group});
      offer(item, own, inside).blankLine = BlankLine::Kept;
      gaps_[item].mustBreak |= hasRows && startedLine(item);
    }
    gaps_[closer].group = group;
    gaps_[closer].addsComma = true;
    bodyEndingAt_[array.end] = array.first + 1;
  }

  /// A list moves to the next line whole, or else has an item on each line. But if it ends in a
  /// body, such as a lambda's, it may stay and let that break.
  void planList(const Phrase& list) {
    uint32_t closer = list.end - 1;
    bool isLone = list.items.size() == 1;
    planCloser(list, ContinuationIndent);
    if (isEmpty(list)) return;

    Indent inside{list.first, ContinuationIndent};
    gaps_[list.first + 1].indent = inside;
    uint32_t body = hasRemarks(closer) ? 0 : bodyEndingAt_.lookup(closer);
    if (body) bodyEndingAt_[list.end] = body;
    if (isLone && list.form != Form::Arguments) return;

    bool isLastResort = list.form == Form::Details || list.form == Form::TupleType;
    GroupId whole = layout_.groups.add({.from = list.first,
                                        .to = body ? body : list.end,
                                        .isLastResort = isLastResort,
                                        .mustHelp = list.end == list.first + 3});
    GroupId each = layout_.groups.add(
        {.from = list.first + 1, .to = list.end, .parent = whole, .isLastResort = isLastResort});
    for (uint32_t item : list.items) offer(item, item == list.first + 1 ? whole : each, inside);
  }

  void planBounds(const Phrase& bounds) {
    offerAlone(bounds.first, bounds.end, {bounds.head, ContinuationIndent});
    GroupId each = layout_.groups.add({.from = bounds.first, .to = bounds.end});
    Indent underFirst{bounds.first, static_cast<unsigned>(pieces_[bounds.first].text.size()) + 1};
    for (uint32_t bound : llvm::drop_begin(bounds.items)) offer(bound, each, underFirst);
  }

  /// Two or more method calls get a line each, unless only the body that ends the last is long.
  void planChain(const Phrase& chain) {
    if (pieces_[chain.end - 1].kind == TokenKind::Question)
      if (uint32_t body = bodyEndingAt_.lookup(chain.end - 1)) bodyEndingAt_[chain.end] = body;
    if (chain.items.size() < 2) return;

    bool isSpread = llvm::all_of(chain.items, [&](uint32_t dot) { return startedLine(dot); });
    uint32_t body = bodyEndingAt_.lookup(chain.end);
    bool endsInOpenBody = !isSpread && body > chain.items.back() && gaps_[body].mustBreak;
    if (!endsInOpenBody) bodyEndingAt_.erase(chain.end);
    GroupId group =
        layout_.groups.add({.from = chain.first, .to = endsInOpenBody ? body : chain.end});
    for (uint32_t dot : chain.items)
      offer(dot, group, {chain.first, ContinuationIndent}).mustBreak |= isSpread;
  }

  /// A line breaks before an operator, but an infix name must stay with its left operand.
  void planOperation(const Phrase& operation) {
    bodyEndingAt_.erase(operation.end);
    const Piece& sign = pieces_[operation.first];
    if (sign.kind == TokenKind::DotDot) return;
    uint32_t operand = operation.items.front();
    bool isInfixName = sign.kind == TokenKind::Word && sign.text != "and" && sign.text != "or";
    Gap& gap = offerAlone(isInfixName || hasRemarks(operand) ? operand : operation.first,
                          operation.end, {operation.head, ContinuationIndent});
    // `== 0` makes a poor line. `>=` is two pieces, so `>` stands for it too.
    bool isComparison = llvm::is_contained({"==", "!=", "<", "<=", ">"}, sign.text);
    layout_.groups[gap.group].isLastResort =
        isComparison && operation.end == operand + 1 && pieces_[operand].kind == TokenKind::Integer;
  }

  /// A value moves to the next line only if its start does not fit.
  void planValue(uint32_t value) {
    Gap& gap = offerAlone(value, value + 1, {value - 1, ContinuationIndent});
    layout_.groups[gap.group].mustHelp = true;
  }

  ArrayRef<Piece> pieces_;
  Layout layout_;
  std::vector<Gap>& gaps_;
  /// For each head, where the contents of its first braces start.
  DenseMap<uint32_t, uint32_t> firstContents_;
  /// For the end of each phrase that finishes with a block or an array, where its contents start.
  DenseMap<uint32_t, uint32_t> bodyEndingAt_;
};

} // namespace

Layout planLayout(const Script& script) { return Planner(script).take(); }

} // namespace glen::tools
