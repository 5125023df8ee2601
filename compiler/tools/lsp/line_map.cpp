#include "tools/lsp/line_map.h"

namespace glen::tools::lsp {
namespace {

/// All the units of a character are put down to its first byte.
int utf16Units(char byte) {
  bool continuesCharacter = (byte & 0xC0) == 0x80;
  bool startsFourBytes = (byte & 0xF8) == 0xF0;
  return continuesCharacter ? 0 : 1 + startsFourBytes;
}

bool endsLine(char byte) { return byte == '\n' || byte == '\r'; }

} // namespace

LineMap::LineMap(StringRef text) : text_(text) {
  for (size_t at = 0; at < text.size(); ++at)
    if (endsLine(text[at]) && !text.substr(at).starts_with("\r\n")) lineStarts_.push_back(at + 1);
}

protocol::Position LineMap::positionOf(size_t offset) const {
  auto line = std::ranges::upper_bound(lineStarts_, offset) - 1;
  int column = 0;
  for (char byte : text_.slice(*line, offset)) column += utf16Units(byte);
  return {static_cast<int>(line - lineStarts_.begin()), column};
}

size_t LineMap::offsetOf(protocol::Position position) const {
  if (position.line < 0) return 0;
  if (std::cmp_greater_equal(position.line, lineStarts_.size())) return text_.size();
  size_t offset = lineStarts_[position.line];
  for (int column = 0; offset < text_.size() && !endsLine(text_[offset]); ++offset) {
    int units = utf16Units(text_[offset]);
    column += units;
    if (units > 0 && column > position.character) break;
  }
  return offset;
}

} // namespace glen::tools::lsp
