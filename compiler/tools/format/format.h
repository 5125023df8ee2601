// The formatter. It reads a `Script`, plans a `Layout` for it, and prints that.
#pragma once

#include "support/diagnostics.h"

namespace glen::tools {

/// The file's text in Glen's one style, with line feeds and no byte-order mark. Only spacing and
/// trailing commas differ. Gives nothing, and reports why, if the file has a syntax error.
std::optional<std::string> formatSource(const Sources& sources, FileId file,
                                        Diagnostics& diagnostics);

} // namespace glen::tools
