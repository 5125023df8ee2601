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

/// Where a program's sources are.
struct ProgramPaths {
  /// A source file, or a folder of them.
  std::string path;
  /// Holds the standard library's `stdlib` folder, and the runtime.
  std::string libraryFolder;
  /// Names of import roots, each with its folder.
  std::vector<std::pair<std::string, std::string>> modules;
  /// Texts that stand in for files, which need not exist, by the paths that the loader forms.
  llvm::StringMap<std::string> unsaved;
};

class Loader {
public:
  Loader(const ProgramPaths& paths, Sources& sources, Diagnostics& diagnostics);

  /// The result refers to this loader. Throws a `Refusal` if a file cannot be read.
  Input& load(syntax::Bodies libraryBodies = syntax::Bodies::OnDemand);

private:
  void loadProgram();
  std::vector<std::string> sourcesIn(const std::string& folder) const;
  std::unique_ptr<llvm::MemoryBuffer> read(const std::string& path) const;
  void loadFile(const std::string& path, ir::PackageId package);
  ir::PackageId loadPackage(const std::string& name, const std::string& folder);
  void resolveImports(FileId file);
  ir::PackageId resolve(const syntax::Import& import, bool isInVale);
  std::string folderOf(ArrayRef<Symbol> path) const;
  std::optional<std::string> findPackageOf(Symbol name);
  void indexPackagesUnder(const std::string& folder, const std::string& name, unsigned depth);
  void indexFile(const std::string& path, const std::string& package);

  const ProgramPaths& paths_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  syntax::Bodies libraryBodies_ = syntax::Bodies::OnDemand;
  /// Imports are relative to this.
  std::string programFolder_;
  Input input_;
  /// By their folders.
  DenseMap<llvm::sys::fs::UniqueID, ir::PackageId> packages_;
  /// The public names of every package in reach, made when an error first needs them.
  std::optional<DenseMap<Symbol, std::string>> index_;
  unsigned entriesSearched_ = 0;
};

} // namespace glen::sema
