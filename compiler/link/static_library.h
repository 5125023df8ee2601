// A static library has a runtime of its own, as a shared one does. So any number of them can be in
// one program, whichever versions of Glen built them.
#pragma once

#include "link/link.h"

#include "llvm/Support/Error.h"

namespace glen::link {

/// `code` is one object with the program and the runtime. The archive holds that, the user's
/// objects and the members of the user's archives. Shared libraries are left for the host to link.
llvm::Expected<std::string> makeStaticLibrary(StringRef code, const LinkJob& job);

} // namespace glen::link
