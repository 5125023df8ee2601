// `glen doc`.
#pragma once

#include "sema/load/loader.h"

namespace glen::tools {

/// Prints the reference of the file at `paths.path`, or of a folder and the packages under it. If
/// nothing has that name, `stdlib` means the standard library. Gives the exit status, or throws a
/// `Refusal`.
int printReference(sema::ProgramPaths paths);

} // namespace glen::tools
