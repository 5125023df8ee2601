// What the client said of itself when it started the server.
#pragma once

#include "tools/lsp/protocol.h"

namespace glen::tools::lsp {

/// As the protocol asks, a client is taken to lack each ability that it does not claim.
struct Client {
  Client() = default;
  /// `params` are those of `initialize`.
  explicit Client(const json::Value& params);

  /// The paths of the folders that it has open.
  std::vector<std::string> folders;

  protocol::MarkupKind hoverMarkup = protocol::MarkupKind::PlainText;
  protocol::MarkupKind completionMarkup = protocol::MarkupKind::PlainText;
  /// Whether it copes with kinds that the protocol's first version lacked.
  bool takesAnyCompletionKind = false;
  bool takesAnySymbolKind = false;
  bool takesNestedSymbols = false;
  /// Whether a signature's parameter may be given by its offsets, in place of its text.
  bool takesLabelOffsets = false;
  bool takesRelatedInformation = false;
  bool takesCodeActions = false;
  bool preparesRenames = false;
  /// Whether it can be asked to report changes to files.
  bool watchesFiles = false;
};

} // namespace glen::tools::lsp
