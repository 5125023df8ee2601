#include "tools/lsp/programs.h"

#include "tools/project/inputs.h"
#include "tools/tokens.h"

#include <filesystem>
#include <map>

namespace glen::tools::lsp {
namespace {

namespace fs = std::filesystem;

/// The role of each source in a folder, by its path.
using Roles = std::map<std::string, FileRole>;

/// A folder above a package, and the name by which a program there would import the package.
struct Root {
  fs::path folder;
  std::string packageName;
};

std::vector<Root> rootsAbove(fs::path folder) {
  std::vector<Root> roots;
  for (std::string name; isWord(folder.filename().string()); folder = folder.parent_path()) {
    name = llvm::join_items("", folder.filename().string(), name.empty() ? "" : ".", name);
    roots.push_back({folder.parent_path(), name});
  }
  return roots;
}

bool isOnDisk(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

size_t countMains(const Roles& roles) {
  return llvm::count_if(llvm::make_second_range(roles), std::mem_fn(&FileRole::declaresMain));
}

class Finder {
public:
  Finder(const std::string& path, const sema::ProgramPaths& surroundings)
      : path_(path), folder_(fs::path(path).parent_path()), roots_(rootsAbove(folder_)),
        surroundings_(surroundings) {}

  std::vector<Program> find() const {
    if (std::optional<Program> library = asStandardLibrary()) return {*library};
    if (std::optional project = project::Project::around(path_)) return programsOf(*project);
    Roles roles = rolesIn(folder_);
    if (size_t mains = countMains(roles)) return {mains == 1 ? wholeFolder() : programAt(path_)};
    for (const Root& root : roots_)
      if (std::vector importers = importersIn(root.folder); !importers.empty()) return importers;
    return {asUnusedPackage(roles)};
  }

  bool isBesideMain() const { return countMains(rolesIn(folder_)) > 0; }

private:
  Program programAt(std::string path) const {
    return {{std::move(path)}, surroundings_.libraryFolder};
  }

  std::vector<Program> programsOf(const project::Project& project) const {
    Program whole = programAt(project.folder());
    std::vector<Program> programs;
    try {
      for (const SurveyedProgram& found : survey(whole.locate(surroundings_), Wanted::Everything))
        programs.push_back({found, surroundings_.libraryFolder});
    } catch (const Refusal&) {
      // Its analysis will fail in the same way, and that is shown to the user.
      return {whole};
    }
    auto own = llvm::find_if(programs, [&](const Program& program) {
      return sema::realPathOf(program.sources.path) == sema::realPathOf(path_);
    });
    if (own != programs.end()) {
      std::iter_swap(programs.begin(), own);
    } else if (programs.empty() || !loadsTheFile(programs.front())) {
      // The file has not been saved yet, or is where a survey does not look.
      programs.insert(programs.begin(), wholeFolder());
    }
    return programs;
  }

  /// An editor may hold a new file whose folder has not been made yet.
  Program wholeFolder() const { return programAt(isOnDisk(folder_) ? folder_.string() : path_); }

  Program importerAt(const Root& root) const {
    Program program = programAt(root.folder / ".importer.glen");
    program.sources.madeUpText = format("import {0}.*;", root.packageName);
    return program;
  }

  /// Any copy of the library is checked against itself, whichever copy the compiler uses.
  std::optional<Program> asStandardLibrary() const {
    for (const Root& root : roots_) {
      if (StringRef(root.packageName).split('.').first != "stdlib" ||
          !isOnDisk(root.folder / "stdlib/prelude.glen"))
        continue;
      Program program = importerAt(root);
      program.libraryFolder = root.folder;
      program.isStandardLibrary = true;
      return program;
    }
    return std::nullopt;
  }

  /// The package's own imports show which folder it is meant to be used from.
  Program asUnusedPackage(const Roles& roles) const {
    auto holdsAnImport = [&](const fs::path& folder) {
      return llvm::any_of(llvm::make_second_range(roles), [&](const FileRole& role) {
        return llvm::any_of(role.importRoots,
                            [&](const std::string& name) { return isOnDisk(folder / name); });
      });
    };
    auto root = llvm::find_if(roots_, [&](const Root& root) { return holdsAnImport(root.folder); });
    return holdsAnImport(folder_) || root == roots_.end() ? wholeFolder() : importerAt(*root);
  }

  std::vector<Program> importersIn(const fs::path& folder) const {
    Roles roles = rolesIn(folder);
    bool isOneProgram = countMains(roles) <= 1;
    std::vector<Program> programs;
    for (const auto& [path, role] : roles) {
      Program program = programAt(isOneProgram ? folder.string() : path);
      if (!role.importRoots.empty() && !llvm::is_contained(programs, program))
        programs.push_back(program);
    }
    llvm::erase_if(programs, [&](const Program& program) { return !loadsTheFile(program); });
    return programs;
  }

  bool loadsTheFile(const Program& program) const {
    Sources sources;
    Diagnostics ignored;
    try {
      sema::Loader(program.locate(surroundings_), sources, ignored).load();
    } catch (const Refusal&) {
      return false;
    }
    std::string real = sema::realPathOf(path_);
    return llvm::any_of(sources.ids(),
                        [&](FileId id) { return sema::realPathOf(sources[id].path) == real; });
  }

  Roles rolesIn(const fs::path& folder) const {
    Roles roles;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      std::string name = entry->path().filename();
      if (sema::isSourceName(name) && !name.starts_with('.')) roles[entry->path()];
    }
    fs::path real = sema::realPathOf(folder);
    for (StringRef key : surroundings_.unsaved.keys())
      if (fs::path path = key.str(); path.parent_path() == real) roles[folder / path.filename()];
    for (auto& [path, role] : roles) role = FileRole::of(path, surroundings_);
    return roles;
  }

  std::string path_;
  fs::path folder_;
  /// Nearest first.
  std::vector<Root> roots_;
  const sema::ProgramPaths& surroundings_;
};

} // namespace

sema::ProgramPaths Program::locate(sema::ProgramPaths surroundings) const {
  surroundings.libraryFolder = libraryFolder;
  if (std::optional project = project::Project::around(sources.path); project && !isStandardLibrary)
    surroundings.roots = inputsOf(*project, project::Fetching::Forbidden).roots;
  return sources.locate(std::move(surroundings));
}

std::vector<Program> programsWith(const std::string& path, const sema::ProgramPaths& surroundings) {
  return Finder(path, surroundings).find();
}

bool isBesideMain(const std::string& path, const sema::ProgramPaths& surroundings) {
  return Finder(path, surroundings).isBesideMain();
}

} // namespace glen::tools::lsp
