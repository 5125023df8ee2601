#include "tools/lsp/programs.h"

#include "syntax/parse.h"
#include "tools/lsp/tokens.h"
#include "tools/source_files.h"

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
    Roles roles = rolesIn(folder_);
    if (size_t mains = countMains(roles)) return {mains == 1 ? wholeFolder() : programAt(path_)};
    for (const Root& root : roots_)
      if (std::vector importers = importersIn(root.folder); !importers.empty()) return importers;
    return {asUnusedPackage(roles)};
  }

private:
  Program programAt(std::string path) const {
    return {.path = std::move(path), .libraryFolder = surroundings_.libraryFolder};
  }

  /// An editor may hold a new file whose folder has not been made yet.
  Program wholeFolder() const { return programAt(isOnDisk(folder_) ? folder_.string() : path_); }

  Program importerAt(const Root& root) const {
    Program program = programAt(root.folder / ".importer.glen");
    program.madeUpText = format("import {0}.*;", root.packageName);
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
    sema::ProgramPaths paths = program.locate(surroundings_);
    Sources sources;
    Diagnostics ignored;
    try {
      sema::Loader(paths, sources, ignored).load();
    } catch (const Refusal&) {
      return false;
    }
    return llvm::any_of(sources.ids(), [&](FileId id) { return sources[id].path == path_; });
  }

  Roles rolesIn(const fs::path& folder) const {
    Roles roles;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      std::string name = entry->path().filename();
      if (sema::isSourceName(name) && !name.starts_with('.')) roles[entry->path()];
    }
    for (StringRef path : surroundings_.unsaved.keys())
      if (fs::path(path.str()).parent_path() == folder) roles[path.str()];
    for (auto& [path, role] : roles) role = roleOf(path);
    return roles;
  }

  FileRole roleOf(const std::string& path) const {
    Sources sources;
    Diagnostics ignored;
    return FileRole(syntax::parse(sources, sources.add(path, read(path)), ignored));
  }

  /// What cannot be read counts as empty. The loader reports it, if it matters.
  std::string read(const std::string& path) const {
    if (auto text = surroundings_.unsaved.find(path); text != surroundings_.unsaved.end())
      return text->second;
    try {
      return readSource(path);
    } catch (const Refusal&) {
      return "";
    }
  }

  std::string path_;
  fs::path folder_;
  /// Nearest first.
  std::vector<Root> roots_;
  const sema::ProgramPaths& surroundings_;
};

} // namespace

sema::ProgramPaths Program::locate(sema::ProgramPaths surroundings) const {
  surroundings.path = path;
  surroundings.libraryFolder = libraryFolder;
  if (!madeUpText.empty()) surroundings.unsaved[path] = madeUpText;
  return surroundings;
}

FileRole::FileRole(const syntax::File& file) {
  auto isMain = [](const auto& function) { return function.name.symbol == word::Main; };
  declaresMain =
      llvm::any_of(file.functions, isMain) || llvm::is_contained(file.brokenNames, word::Main);
  for (const syntax::Import& import : file.imports)
    if (StringRef root = spelling(import.path.front()); root != "stdlib")
      importRoots.push_back(root.str());
}

std::vector<Program> programsWith(const std::string& path, const sema::ProgramPaths& surroundings) {
  return Finder(path, surroundings).find();
}

} // namespace glen::tools::lsp
