#pragma once

#include "support/common.h"

namespace glen::tools::lsp {

/// The other paths of the file at the real path `file`, through symbolic links under `folders`.
/// The folders may be huge, so the search goes by depth and stops after many thousands of entries.
std::vector<std::string> findPathsThroughLinks(const std::string& file,
                                               ArrayRef<std::string> folders);

} // namespace glen::tools::lsp
