#include "tools/project/store.h"

#include "support/write_file.h"
#include "tools/project/git.h"
#include "tools/project/setting.h"
#include "tools/source_files.h"

#include "llvm/ADT/ScopeExit.h"

namespace glen::tools::project {
namespace {

namespace fs = std::filesystem;

constexpr const char* RootName = ".glen";
constexpr const char* CommitsName = "dependencies";

/// A link that leads out would let a dependency read any of the user's files as its source. One
/// that leads nowhere is removed, since it might lead out later.
void confineLinks(const fs::path& tree) {
  std::vector<fs::path> dangling;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(tree)) {
    if (!entry.is_symlink()) continue;
    std::error_code error;
    fs::path target = fs::canonical(entry, error);
    if (error) dangling.push_back(entry);
    if (error || isWithin(target, tree)) continue;
    std::string link = entry.path().lexically_relative(tree);
    throw Refusal(format("a symbolic link leads out of the repository: `{0}`",
                         isPlainText(link) ? link : "..."));
  }
  for (const fs::path& link : dangling) fs::remove(link);
}

} // namespace

Store::Store(const fs::path& project) : root_(project / RootName) {}

fs::path Store::folderOf(StringRef name, StringRef commit) const {
  return root_ / CommitsName / format("{0}-{1}", name, commit);
}

std::optional<std::string> Store::fetch(StringRef name, const std::string& location,
                                        StringRef ref) const {
  std::error_code error;
  // What follows would replace and remove files in the folder that it leads to.
  if (fs::is_symlink(root_, error))
    throw Refusal(format("`{0}` is a symbolic link; remove it", RootName));
  fs::create_directories(root_ / CommitsName, error);
  if (error) refuseWriting(root_.native(), error);
  if (!fs::exists(root_ / ".gitignore", error)) createFile(root_ / ".gitignore", "*\n");

  fs::path scratch = fs::canonical(root_) / "fetching";
  // A fetch that was interrupted has left its files here.
  fs::remove_all(scratch);
  llvm::scope_exit cleanUp([&] { fs::remove_all(scratch, error); });
  fs::create_directories(scratch);

  Clone clone(location, scratch / "repository");
  std::optional<std::string> commit = clone.findCommit(ref);
  if (!commit || fs::exists(folderOf(name, *commit))) return commit;
  // No link in a commit can hold its id, and so none depends on where the tree lies for now.
  fs::path tree = scratch / *commit;
  fs::create_directory(tree);
  clone.extract(*commit, tree);
  confineLinks(tree);
  fs::rename(tree, folderOf(name, *commit));
  return commit;
}

bool Store::holds(const fs::path& folder) {
  fs::path parent = folder.parent_path();
  return parent.filename() == CommitsName && parent.parent_path().filename() == RootName;
}

} // namespace glen::tools::project
