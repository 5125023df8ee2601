// `file` URIs, as in RFC 8089. LLVM's take a backslash for a slash, and `localhost` for a folder.
#pragma once

#include "support/common.h"

namespace glen::tools::lsp {

/// Absent unless `uri` names a file on this machine.
std::optional<std::string> pathOfUri(StringRef uri);
/// `path` is absolute.
std::string uriOfPath(StringRef path);

} // namespace glen::tools::lsp
