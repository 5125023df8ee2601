// Finds, reads and parses a program's files, and those of the packages that it imports.
#pragma once

#include "sema/check.h"
#include "support/refusal.h"
#include "syntax/parse.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include "llvm/Support/MemoryBuffer.h"

namespace glen::sema {

bool isSourceName(StringRef path);
/// The absolute path with no symbolic link, as far as it exists. It identifies a file.
std::string realPathOf(const std::string& path);

/// A folder of packages that has its own meaning for the first name of an import.
struct ImportRoot {
  std::string name;
  std::string folder;
  /// The roots that its files may import, as positions in `ProgramPaths::roots`.
  llvm::StringMap<size_t> imports;
  /// Whether its files may have `unsafe`, `extern` and `exported`.
  bool mayBeUnsafe = false;
};

/// Where a program's sources are.
struct ProgramPaths {
  /// Whether `path` is the top folder of a project.
  bool isWholeProject() const;
  /// What users call the program: its project's name, or its path.
  const std::string& title() const { return isWholeProject() ? roots.front().name : path; }
  void setUnsaved(const std::string& file, StringRef text) { unsaved[realPathOf(file)] = text; }
  /// Null if the file at `file` has no unsaved text.
  const std::string* findUnsaved(const std::string& file) const;

  /// A source file, or a folder of them.
  std::string path;
  /// Holds the standard library's `stdlib` folder, and the runtime.
  std::string libraryFolder;
  /// The program's project, and then its dependencies. Empty outside a project.
  std::vector<ImportRoot> roots;
  /// Folders to load even if nothing imports them, relative to where the program's imports start.
  std::vector<std::string> extraPackages;
  /// More names that the program may import, each with its folder.
  std::vector<std::pair<std::string, std::string>> modules;
  /// Texts that stand in for files, which need not exist, by their real paths.
  llvm::StringMap<std::string> unsaved;
};

class Loader {
public:
  Loader(const ProgramPaths& paths, Sources& sources, Diagnostics& diagnostics);

  /// The result refers to this loader. Throws a `Refusal` if a file cannot be read.
  Input& load(syntax::Bodies libraryBodies = syntax::Bodies::OnDemand);

  /// The names that could follow `path` in an import of the program's own.
  std::vector<std::string> namesAfter(ArrayRef<Symbol> path) const { return namesAfter(path, 0); }
  /// The packages of each public name that is in reach but not in the prelude. One is empty for a
  /// file beside the program that is not part of it.
  using PublicNames = DenseMap<Symbol, std::vector<std::string>>;
  const PublicNames& publicNames();

private:
  /// What an import's path leads to, whether or not anything is there.
  struct Place {
    std::string packageName;
    std::string folder;
    size_t root = 0;
    bool isLibrary = false;
  };

  void loadProgram();
  std::vector<std::string> sourcesIn(const std::string& folder) const;
  std::unique_ptr<llvm::MemoryBuffer> read(const std::string& path) const;
  void loadFile(const std::string& path, ir::PackageId package);
  ir::PackageId addPackage(const std::string& name, bool isLibrary, size_t root);
  size_t rootOf(const Place& place) const;
  size_t firstRootLike(size_t root) const;
  ir::PackageId loadPackage(const Place& place);
  void resolveImports(FileId file);
  ir::PackageId resolve(const syntax::Import& import, size_t root, bool isInVale);
  llvm::StringMap<Place> namedPlaces(size_t root) const;
  Place placeOf(ArrayRef<Symbol> path, size_t root) const;
  std::vector<std::string> namesAfter(ArrayRef<Symbol> path, size_t root) const;
  void indexPackagesUnder(const std::string& folder, const std::string& name, unsigned depth);
  void indexFile(const std::string& path, const std::string& package);

  const ProgramPaths& paths_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  syntax::Bodies libraryBodies_ = syntax::Bodies::OnDemand;
  /// As in `ProgramPaths`, but outside a project the program's folder is a root.
  std::vector<ImportRoot> roots_;
  Input input_;
  /// A folder and its root. One folder can be in two roots, which differ in what its imports mean
  /// and in whether it may be unsafe.
  using PackageKey = std::pair<llvm::sys::fs::UniqueID, size_t>;
  DenseMap<PackageKey, ir::PackageId> packages_;
  /// Absent if the program is a folder.
  ir::PackageId loneProgram_;
  IdVector<ir::PackageId, size_t> rootOfPackage_;
  llvm::StringMap<unsigned> packageNameCounts_;
  /// Made when `publicNames` is first called.
  std::optional<PublicNames> index_;
  unsigned entriesSearched_ = 0;
};

} // namespace glen::sema
