// `glen doc`.
#pragma once

#include "support/common.h"

namespace glen::tools {

/// Prints the reference of a file, or of a folder and the packages under it. If nothing has that
/// name, `stdlib` means the library in `libraryFolder`. Gives the exit status, or throws a
/// `Refusal`.
int printReference(std::string path, const std::string& libraryFolder);

} // namespace glen::tools
