#include "tools/project/project.h"

#include "sema/load/loader.h"
#include "support/write_file.h"
#include "tools/project/store.h"
#include "tools/source_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace glen::tools::project {
namespace {

namespace fs = std::filesystem;

constexpr size_t MostFileBytes = 1 << 20;

/// In a shared folder such as /tmp, another user's manifest could add C to anyone's program.
bool hasManifest(const fs::path& folder) {
  struct stat manifest{};
  struct stat holder{};
  if (lstat((folder / ManifestName).c_str(), &manifest) != 0) return false;
  bool isShared = stat(folder.c_str(), &holder) == 0 && (holder.st_mode & S_ISVTX);
  return !isShared || manifest.st_uid == geteuid();
}

/// A link that leads nowhere counts, so that it is reported and not replaced.
bool isThere(const std::string& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

std::optional<fs::path> findFolder(fs::path folder) {
  std::optional<fs::path> nearest;
  for (;; folder = folder.parent_path()) {
    if (!nearest && hasManifest(folder)) nearest = folder;
    if (Store::holds(folder)) nearest.reset();
    if (folder == folder.parent_path()) return nearest;
  }
}

} // namespace

std::optional<Project> Project::around(const std::string& path) {
  fs::path given(path);
  // A link to a file is in the project where the link is.
  bool isFolder = llvm::sys::fs::is_directory(path);
  std::optional<fs::path> folder =
      findFolder(sema::realPathOf(isFolder ? given : given.parent_path()));
  if (!folder) return std::nullopt;
  Project project;
  project.folder_ = *folder;
  if (given.is_relative()) project.base_ = sema::realPathOf(".");
  return project;
}

Project Project::current(StringRef command) {
  if (std::optional<Project> project = around(".")) return *project;
  throw Refusal(format("`glen {0}` works inside a project, and there is no {1} here or above; "
                       "`glen new NAME` makes one",
                       command, ManifestName));
}

std::string Project::spell(const fs::path& path) const {
  return base_.empty() ? path : path.lexically_relative(base_);
}

Manifest Project::readManifest() const {
  return parseManifest(manifestPath(), readProjectFile(manifestPath()));
}

Pins Project::readPins() const {
  if (!isThere(lockPath())) return {};
  return parseLock(lockPath(), readProjectFile(lockPath()));
}

/// The lock is written first, since a pin that the manifest does not ask for does no harm.
void Project::save(const Pins& pins, const std::optional<std::string>& manifestText) const {
  std::string lock = lockPath();
  bool hadLock = isThere(lock);
  std::string before = hadLock ? readProjectFile(lock) : newLockText();
  std::string after = withPins(lock, before, pins);
  if (after.size() > MostFileBytes || (manifestText && manifestText->size() > MostFileBytes))
    throw Refusal(
        format("the manifest and the lock may each have {0} bytes at most", MostFileBytes));
  bool changesLock = after != before;
  if (changesLock) hadLock ? rewriteFile(lock, after) : createFile(lock, after);
  try {
    if (manifestText) rewriteFile(manifestPath(), *manifestText);
  } catch (const Refusal&) {
    if (changesLock) hadLock ? rewriteFile(lock, before) : void(fs::remove(lock));
    throw;
  }
}

std::string readProjectFile(const std::string& path) { return readFile(path, MostFileBytes); }

/// A file system that has no locks still gets whole files, so a failure here is passed over.
ExclusiveAccess::ExclusiveAccess(const Project& project)
    : descriptor_(open(project.folder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  flock(descriptor_, LOCK_EX);
}

ExclusiveAccess::~ExclusiveAccess() { close(descriptor_); }

} // namespace glen::tools::project
