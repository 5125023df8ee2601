#include "tools/survey.h"

#include "tools/project/manifest.h"
#include "tools/source_files.h"

#include "llvm/Support/FileSystem.h"

#include <map>

namespace glen::tools {
namespace {

namespace fs = std::filesystem;

bool isOnDisk(const fs::path& path) { return llvm::sys::fs::exists(path.native()); }

/// So that a file in the current folder is named as the user would name it.
fs::path withoutDot(const fs::path& folder) { return folder == "." ? "" : folder; }

class Surveyor {
public:
  Surveyor(const sema::ProgramPaths& paths, Wanted wanted) : paths_(paths), wanted_(wanted) {}

  std::vector<SurveyedProgram> run() {
    visit(paths_.path, std::nullopt);
    std::vector<SurveyedProgram> programs;
    for (const Found& found : found_)
      if (found.isWanted || !found.program.extraPackages.empty()) programs.push_back(found.program);
    return programs;
  }

private:
  /// The role of each source in a folder, by its path.
  using Roles = std::map<std::string, FileRole>;

  struct Found {
    SurveyedProgram program;
    /// Where its imports start.
    fs::path root;
    /// Whether it is wanted for its own files.
    bool isWanted = false;
  };

  bool isInProject() const { return !paths_.roots.empty(); }
  bool isWanted(const FileRole& role) const {
    return wanted_ == Wanted::Everything || role.mayHaveTests;
  }

  /// `owner` is the position of the nearest program above.
  void visit(const fs::path& folder, std::optional<size_t> owner) {
    if (owner && isDependency(folder)) return;
    if (owner && isOnDisk(folder / project::ManifestName)) {
      if (!isInProject())
        found_.push_back({{.path = folder, .isProject = true}, folder, /*isWanted=*/true});
      return;
    }
    FolderListing listing = listFolder(folder);
    Roles roles;
    for (const std::string& source : listing.sources) roles[source] = FileRole::of(source, paths_);
    if (hasSeveralMains(folder, roles)) {
      for (const auto& [source, role] : roles) found_.push_back({{source}, folder, isWanted(role)});
      roles.clear();
      if (!isInProject()) owner.reset();
    }
    bool hasWanted = llvm::any_of(roles, [&](const auto& named) { return isWanted(named.second); });
    if (!owner || standsAlone(folder, roles, found_[*owner].root))
      owner = addProgram(folder, !roles.empty(), hasWanted || (found_.empty() && !roles.empty()));
    else if (hasWanted)
      addPackage(folder, found_[*owner]);
    for (const std::string& inner : listing.folders) visit(inner, owner);
  }

  bool isDependency(const fs::path& folder) const {
    auto isThere = [&](const sema::ImportRoot& root) {
      return llvm::sys::fs::equivalent(root.folder, folder.native());
    };
    return llvm::any_of(paths_.roots, isThere);
  }

  bool hasSeveralMains(const fs::path& folder, const Roles& roles) const {
    auto mains = llvm::count_if(roles, [](const auto& named) { return named.second.declaresMain; });
    return mains > 1 && !isOnDisk(folder / project::ManifestName);
  }

  bool standsAlone(const fs::path& folder, const Roles& roles, const fs::path& root) const {
    if (isInProject()) return false;
    auto isOnlyHere = [&](const std::string& name) {
      return isOnDisk(folder / name) && !isOnDisk(root / name);
    };
    return llvm::any_of(llvm::make_second_range(roles), [&](const FileRole& role) {
      return role.declaresMain || llvm::any_of(role.importRoots, isOnlyHere);
    });
  }

  size_t addProgram(const fs::path& folder, bool hasSources, bool isWanted) {
    SurveyedProgram program{folder};
    if (!hasSources) program = {.path = withoutDot(folder) / ".packages.glen", .madeUpText = ""};
    found_.push_back(
        {program, isInProject() ? fs::path(paths_.roots[0].folder) : folder, isWanted});
    return found_.size() - 1;
  }

  static void addPackage(const fs::path& folder, Found& owner) {
    owner.program.extraPackages.push_back(
        fs::path(sema::realPathOf(folder)).lexically_relative(sema::realPathOf(owner.root)));
  }

  const sema::ProgramPaths& paths_;
  Wanted wanted_;
  std::vector<Found> found_;
};

} // namespace

FileRole::FileRole(const syntax::File& file) : mayHaveTests(!file.tests.empty()) {
  auto isMain = [](const auto& function) { return function.name.symbol == word::Main; };
  declaresMain =
      llvm::any_of(file.functions, isMain) || llvm::is_contained(file.brokenNames, word::Main);
  for (const syntax::Import& import : file.imports)
    if (StringRef root = spelling(import.path.front()); root != "stdlib")
      importRoots.push_back(root.str());
}

FileRole FileRole::of(const std::string& path, const sema::ProgramPaths& surroundings) {
  Sources sources;
  Diagnostics diagnostics;
  try {
    const std::string* unsaved = surroundings.findUnsaved(path);
    FileId id = sources.add(path, unsaved ? *unsaved : readSource(path));
    FileRole role(syntax::parse(sources, id, diagnostics));
    role.mayHaveTests |= !diagnostics.empty();
    return role;
  } catch (const Refusal&) {
    FileRole unknown;
    unknown.mayHaveTests = true;
    return unknown;
  }
}

sema::ProgramPaths SurveyedProgram::locate(sema::ProgramPaths surroundings) const {
  surroundings.path = path;
  surroundings.extraPackages = extraPackages;
  if (madeUpText) surroundings.setUnsaved(path, *madeUpText);
  return surroundings;
}

std::vector<SurveyedProgram> survey(const sema::ProgramPaths& paths, Wanted wanted) {
  return Surveyor(paths, wanted).run();
}

} // namespace glen::tools
