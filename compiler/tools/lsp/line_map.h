// Converts between byte offsets and the protocol's positions, whose columns count UTF-16 units.
#pragma once

#include "tools/lsp/protocol.h"

namespace glen::tools::lsp {

class LineMap {
public:
  /// `text` must outlive the map. Its lines end in LF, CRLF or CR.
  explicit LineMap(StringRef text);

  protocol::Position positionOf(size_t offset) const;
  /// A position past the end of its line, or of the text, means that end.
  size_t offsetOf(protocol::Position position) const;

private:
  StringRef text_;
  std::vector<size_t> lineStarts_{0};
};

} // namespace glen::tools::lsp
