// Follows a manifest's dependencies, and theirs, to a folder for each.
#pragma once

#include "tools/project/project.h"

#include "llvm/ADT/StringMap.h"

namespace glen::tools::project {

/// The top project, or one that it depends on.
struct Member {
  /// The name by which it imports its own top folder. An import cannot spell a `-`, so this has a
  /// `_` for each.
  std::string ownImportName() const;

  /// The name by which it is imported.
  std::string name;
  /// A real path.
  std::filesystem::path folder;
  /// Empty for a plain folder of sources.
  Manifest manifest;
  /// Its own dependencies, as positions among the members.
  llvm::StringMap<size_t> dependencies;
};

struct Resolution {
  bool hasDependency(StringRef name) const {
    return llvm::any_of(llvm::drop_begin(members),
                        [&](const Member& member) { return member.name == name; });
  }

  /// The first is the top project.
  std::vector<Member> members;
  Pins pins;
};

enum class Fetching : bool { Forbidden, Allowed };

/// Thrown for a dependency that would have to be fetched, where that is forbidden.
struct NotFetched : Refusal {
  using Refusal::Refusal;
};

/// A dependency from git keeps its pin among `pins`, and is otherwise pinned at what its ref names
/// now. Fetching needs `ExclusiveAccess`. Throws a `Refusal` for a cycle, two origins of one name,
/// or a failed fetch.
Resolution resolve(const Project& project, Manifest manifest, const Pins& pins, Fetching fetching);

} // namespace glen::tools::project
