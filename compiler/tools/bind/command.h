// `glen bind`, which writes a Glen package from C headers.
#pragma once

#include "tools/bind/request.h"

namespace glen::tools::bind {

/// Writes `bindings.glen` in `folder`, and prints what it left out. Throws a `Refusal`, with
/// nothing changed, if the headers have an error or that file is not one that it wrote.
void bindHeaders(const Request& request, const std::string& folder,
                 const std::string& libraryFolder);

} // namespace glen::tools::bind
