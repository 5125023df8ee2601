// The requests that are answered at once. Each takes the request's parameters, and gives its result
// or throws a `RequestFailure`.
#pragma once

#include "tools/lsp/workspace.h"

namespace glen::tools::lsp {

// hover.cpp
Answer hover(Workspace& workspace, const json::Value& params);
Answer definition(Workspace& workspace, const json::Value& params);

// rename.cpp
Answer references(Workspace& workspace, const json::Value& params);
Answer prepareRename(Workspace& workspace, const json::Value& params);
Answer rename(Workspace& workspace, const json::Value& params);

// These have a file each.
Answer completion(Workspace& workspace, const json::Value& params);
Answer signatureHelp(Workspace& workspace, const json::Value& params);
Answer documentSymbols(Workspace& workspace, const json::Value& params);
Answer quickFixes(Workspace& workspace, const json::Value& params);
Answer formatting(Workspace& workspace, const json::Value& params);

} // namespace glen::tools::lsp
