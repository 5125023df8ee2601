// What a project adds to a compilation.
#pragma once

#include "sema/load/loader.h"
#include "tools/project/resolve.h"

namespace glen::tools::project {

struct Inputs {
  std::vector<sema::ImportRoot> roots;
  /// `.c`, `.o`, `.a` and `.so` files.
  std::vector<std::string> cFiles;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryFolders;
  /// Empty if the top manifest names none.
  std::string profile;
};

/// Throws a `Refusal` for C that is missing, or that the top manifest does not allow.
Inputs inputsFrom(const Project& project, const Resolution& resolution);

/// Writes nothing and starts no program, unless the lock or the fetched files are behind the
/// manifests. Throws a `Refusal` for a mistake in any manifest.
Inputs inputsOf(const Project& project, Fetching fetching);

} // namespace glen::tools::project
