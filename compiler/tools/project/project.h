// A project's folder, and the two files that describe it.
#pragma once

#include "tools/project/lock.h"

#include <filesystem>

namespace glen::tools::project {

class Project {
public:
  /// The nearest project that holds `path`, which need not exist. A fetched dependency counts as a
  /// part of the project that fetched it.
  static std::optional<Project> around(const std::string& path);
  /// The project around the current folder. Throws a `Refusal` that names `command` if there is
  /// none.
  static Project current(StringRef command);

  /// A real path.
  const std::filesystem::path& folder() const { return folder_; }
  /// A real path as the user would write it: relative, if the project was found from such a path.
  std::string spell(const std::filesystem::path& path) const;
  std::string manifestPath() const { return spell(folder_ / ManifestName); }
  std::string lockPath() const { return spell(folder_ / LockName); }

  // These throw a `Refusal` if a file cannot be read or written, or has a mistake.
  Manifest readManifest() const;
  Pins readPins() const;
  /// Stores the pins and, if it is given, a new text of the manifest: both, or neither.
  void save(const Pins& pins, const std::optional<std::string>& manifestText = {}) const;

private:
  std::filesystem::path folder_;
  /// What paths are spelled relative to, if anything.
  std::filesystem::path base_;
};

/// The text of a manifest or a lock. Throws a `Refusal` if it cannot be read, or is very large.
std::string readProjectFile(const std::string& path);

/// While this lasts, other processes wait to change the project's files or to fetch for it.
class ExclusiveAccess {
public:
  explicit ExclusiveAccess(const Project& project);
  ExclusiveAccess(const ExclusiveAccess&) = delete;
  ExclusiveAccess& operator=(const ExclusiveAccess&) = delete;
  ~ExclusiveAccess();

private:
  int descriptor_;
};

} // namespace glen::tools::project
