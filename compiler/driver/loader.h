// Finds, reads and parses a program's files, and those of the packages that it imports.
#pragma once

#include "driver/options.h"
#include "sema/check.h"

#include "llvm/ADT/StringMap.h"

namespace glen::driver {

bool isSourceName(StringRef path);

class Loader {
public:
  /// `libraryFolder` holds the standard library's `stdlib` folder.
  Loader(const Options& options, std::string libraryFolder, Sources& sources,
         Diagnostics& diagnostics);

  /// The result refers to this loader.
  sema::Input& load();

private:
  void loadProgram();
  void loadFile(const std::string& path, ir::PackageId package);
  ir::PackageId loadPackage(const std::string& name, const std::string& folder);
  void resolveImports(FileId file);
  ir::PackageId resolve(const syntax::Import& import);
  std::string folderOf(ArrayRef<Symbol> path) const;
  std::optional<std::string> findPackageOf(Symbol name);
  void indexPackagesUnder(const std::string& folder, const std::string& name, unsigned depth);
  void indexFile(const std::string& path, const std::string& package);

  const Options& options_;
  std::string libraryFolder_;
  Sources& sources_;
  Diagnostics& diagnostics_;
  /// Imports are relative to this.
  std::string programFolder_;
  sema::Input input_;
  /// By the real path of their folders.
  llvm::StringMap<ir::PackageId> packages_;
  /// The public names of every package in reach, made when an error first needs them.
  std::optional<DenseMap<Symbol, std::string>> index_;
  unsigned entriesSearched_ = 0;
};

} // namespace glen::driver
