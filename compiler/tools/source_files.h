// Finding and reading source files, for tools that take each file on its own.
// Each function throws a `Refusal` if it cannot do so.
#pragma once

#include "support/common.h"

namespace glen::tools {

/// The file at `path`, or all the sources under that folder, in order. The search leaves out hidden
/// names, and does not follow links to folders.
std::vector<std::string> findSources(const std::string& path);

std::string readSource(const std::string& path);

} // namespace glen::tools
