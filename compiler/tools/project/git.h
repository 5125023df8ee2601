// The system's git, used so that nothing in a repository or its URL can run a command.
#pragma once

#include "support/common.h"

#include <filesystem>

namespace glen::tools::project {

/// Whether git takes `location` for a URL and not a path: it has a colon before any slash.
bool isUrl(StringRef location);
/// Whether `text` is a whole SHA-1 or SHA-256 id, as git prints it.
bool isCommitId(StringRef text);

/// False if `ref` is the whole id, in either case, of another commit.
bool mayName(StringRef ref, StringRef commit);

/// A bare copy of a repository. Each function throws a `Refusal` with git's own reason.
class Clone {
public:
  /// `folder` is absolute, and does not exist yet.
  Clone(const std::string& location, std::filesystem::path folder);

  /// The commit that a branch, a tag or an id names, if there is one.
  std::optional<std::string> findCommit(StringRef ref) const;
  /// Writes a commit's files, exactly as they are stored, into the empty folder `target`.
  void extract(const std::string& commit, const std::filesystem::path& target) const;

private:
  std::filesystem::path folder_;
};

} // namespace glen::tools::project
