// glen.toml, which says what a project is made of. docs/projects.md describes the format.
#pragma once

#include "tools/project/setting.h"

namespace glen::tools::project {

inline constexpr const char* ManifestName = "glen.toml";

/// Where a dependency comes from.
struct Origin {
  enum class Kind : uint8_t { Folder, Git };

  bool operator==(const Origin&) const = default;

  Kind kind = Kind::Folder;
  /// A URL, or a path that may be relative to the manifest's folder.
  std::string location;
  /// A branch, a tag or a commit. Empty for the repository's default branch.
  std::string ref;
};

struct Dependency {
  Setting name;
  Origin origin;
};

struct Manifest {
  std::string name;
  std::vector<Setting> cFiles;
  std::vector<Setting> libraries;
  std::vector<Setting> libraryFolders;
  std::optional<Setting> profile;
  /// The names under `allow-unsafe`.
  std::vector<Setting> trusted;
  std::vector<Dependency> dependencies;
};

// Each of these throws a `Refusal` for a mistake.

Manifest parseManifest(const std::string& path, StringRef text);
std::string newManifestText(const std::string& projectName);
/// The text of a valid manifest, with one more dependency.
std::string withDependency(const std::string& path, const std::string& text,
                           const Dependency& dependency);

} // namespace glen::tools::project
