// `glen fmt`, for a text that may be unsaved.
#include "tools/format/format.h"
#include "tools/lsp/requests.h"

namespace glen::tools::lsp {

/// A syntax error gives no edits and no complaint: the editor shows it already, and may format on
/// every save.
Answer formatting(Workspace& workspace, const json::Value& params) {
  const std::string& text = workspace.documents().namedBy(params).text;
  Sources sources;
  Diagnostics ignored;
  std::optional<std::string> formatted = formatSource(sources, sources.add("", text), ignored);
  if (!formatted || *formatted == text) return json::Array();
  protocol::Range whole({0, 0}, LineMap(text).positionOf(text.size()));
  return json::Array{protocol::TextEdit{whole, *formatted}};
}

} // namespace glen::tools::lsp
