// The requests that are answered at once. Each takes the request's parameters, and gives its result
// or throws a `RequestFailure`.
#pragma once

#include "tools/lsp/workspace.h"

namespace glen::tools::lsp {

// hover.cpp
json::Value hover(Workspace& workspace, const json::Value& params);
json::Value definition(Workspace& workspace, const json::Value& params);

// rename.cpp
json::Value references(Workspace& workspace, const json::Value& params);
json::Value prepareRename(Workspace& workspace, const json::Value& params);
json::Value rename(Workspace& workspace, const json::Value& params);

// These have a file each.
json::Value completion(Workspace& workspace, const json::Value& params);
json::Value signatureHelp(Workspace& workspace, const json::Value& params);
json::Value documentSymbols(Workspace& workspace, const json::Value& params);
json::Value formatting(Workspace& workspace, const json::Value& params);

} // namespace glen::tools::lsp
