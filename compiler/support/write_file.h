#pragma once

#include "support/common.h"

#include "llvm/Support/FileSystem.h"

namespace glen {

/// Gives `path` these contents all at once, or throws a `Refusal` and leaves it as it was. Even a
/// signal leaves nothing else behind. A device, such as /dev/null, is written to and not replaced.
void replaceFile(const std::string& path, StringRef contents, llvm::sys::fs::perms permissions);

/// What `permissions` come to for a file that this process makes.
llvm::sys::fs::perms afterUmask(llvm::sys::fs::perms permissions);

[[noreturn]] void refuseWriting(StringRef path, std::error_code error);

} // namespace glen
