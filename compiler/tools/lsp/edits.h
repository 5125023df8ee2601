// Changes to a document's text that the server proposes.
#pragma once

#include "tools/lsp/documents.h"

namespace glen::tools::lsp {

/// Replaces bytes of a document's `source`.
struct Edit {
  bool operator==(const Edit&) const = default;

  size_t start = 0;
  size_t end = 0;
  std::string text;
};

protocol::TextEdit toProtocol(const Edit& edit, const Document& document);

/// Adds statements above a document's first import, or else below the comment that opens it.
class ImportInserter {
public:
  explicit ImportInserter(const Document& document);

  Edit insert(StringRef statement) const { return {offset_, offset_, statement.str() + ending_}; }

private:
  size_t offset_ = 0;
  std::string ending_;
};

} // namespace glen::tools::lsp
