#include "tools/lsp/edits.h"

#include "tools/lsp/line_map.h"
#include "tools/tokens.h"

namespace glen::tools::lsp {
namespace {

/// A comment that touches the first declaration describes that, and must stay with it.
size_t endOfOpeningComment(StringRef source, size_t firstToken) {
  for (StringRef blankLine : {"\n\n", "\n\r\n"})
    if (size_t at = source.take_front(firstToken).find(blankLine); at != StringRef::npos)
      return at + blankLine.size();
  return 0;
}

} // namespace

protocol::TextEdit toProtocol(const Edit& edit, const Document& document) {
  std::string source = document.source();
  LineMap lines(source);
  return {{lines.positionOf(edit.start), lines.positionOf(edit.end)}, edit.text};
}

ImportInserter::ImportInserter(const Document& document) {
  std::string source = document.source();
  ending_ = StringRef(source).contains("\r\n") ? "\r\n" : "\n";
  std::vector<syntax::Token> tokens = tokensOf(source);
  const syntax::Token& first = tokens.front();
  if (first.kind == syntax::TokenKind::Word && first.symbol == word::Import) {
    offset_ = first.location.index;
    return;
  }
  bool hasByteOrderMark = source.size() != document.text.size();
  offset_ = std::max<size_t>(endOfOpeningComment(source, first.location.index), hasByteOrderMark);
  ending_ += ending_;
}

} // namespace glen::tools::lsp
