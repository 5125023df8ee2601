#pragma once

#include "support/common.h"

#include "llvm/Support/FileSystem.h"

namespace glen {

/// Gives `path` these contents all at once, or throws a `Refusal` and leaves it as it was. Even a
/// signal leaves nothing else behind. A device, such as /dev/null, is written to and not replaced.
void replaceFile(const std::string& path, StringRef contents, llvm::sys::fs::perms permissions);

/// The same for a user's own file, which cannot be made again: it keeps its owner, its permissions
/// and the symbolic links to it, and is on the disk before the old contents go.
void rewriteFile(const std::string& path, StringRef contents);

/// The same for a user's file that does not exist yet.
void createFile(const std::string& path, StringRef contents);

/// What `permissions` come to for a file that this process makes.
llvm::sys::fs::perms afterUmask(llvm::sys::fs::perms permissions);

[[noreturn]] void refuseWriting(StringRef path, std::error_code error);

} // namespace glen
