// The files of the commits that a project has fetched, in `.glen/dependencies/NAME-COMMIT`.
#pragma once

#include "support/common.h"

#include <filesystem>

namespace glen::tools::project {

/// A commit's folder appears whole, and never changes.
class Store {
public:
  /// `project` is a real path.
  explicit Store(const std::filesystem::path& project);

  std::filesystem::path folderOf(StringRef name, StringRef commit) const;
  /// Fetches the commit that `ref` names and gives its id, or nothing if there is none. Throws if
  /// the fetch fails. Only one process may do this at a time.
  std::optional<std::string> fetch(StringRef name, const std::string& location,
                                   StringRef ref) const;

  /// Whether `folder` is that of a fetched commit, in any project's store.
  static bool holds(const std::filesystem::path& folder);

private:
  std::filesystem::path root_;
};

} // namespace glen::tools::project
