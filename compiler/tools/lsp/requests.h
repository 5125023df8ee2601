// The handlers of requests. Each takes the request's parameters, and gives its result, or the way
// to find that in the background, or throws a `RequestFailure`.
#pragma once

#include "tools/lsp/slow_requests.h"

#include <variant>

namespace glen::tools::lsp {

// hover.cpp
std::variant<Answer, SlowRequest> hover(Workspace& workspace, const json::Value& params);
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
SlowRequest inlayHints(Workspace& workspace, const json::Value& params);
Answer formatting(Workspace& workspace, const json::Value& params);

} // namespace glen::tools::lsp
