// `glen lsp`.
#pragma once

#include "sema/load/loader.h"

namespace glen::tools::lsp {

/// Speaks the Language Server Protocol on standard input and output, until the client says to exit
/// or goes away. `settings` gives the library's folder and the modules. Gives the exit status.
int serve(sema::ProgramPaths settings);

} // namespace glen::tools::lsp
