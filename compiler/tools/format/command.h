// `glen fmt`.
#pragma once

#include "support/common.h"

namespace glen::tools {

/// Formats the files and folders at `paths`, or with `onlyChecks` prints the names of the files
/// that would change. A file that fails is reported, and does not stop the others.
/// Gives the exit status.
int formatPaths(ArrayRef<std::string> paths, bool onlyChecks);

} // namespace glen::tools
