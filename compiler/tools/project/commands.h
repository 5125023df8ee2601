// `glen new`, `glen add` and `glen update`. Each says what it did on standard output, or throws a
// `Refusal` and leaves the manifest and the lock as they were.
#pragma once

#include "support/common.h"

namespace glen::tools::project {

/// Makes the folder, and names the project after it.
void createProject(const std::string& folder, bool isLibrary);

/// `location` is a git URL, or a path from the current folder. `ref` may be empty.
void addDependency(const std::string& name, const std::string& location, const std::string& ref);

/// Moves the pins of the named dependencies, or with no names, of all.
void updateDependencies(ArrayRef<std::string> names);

} // namespace glen::tools::project
