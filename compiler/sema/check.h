// Resolves names, checks types, and writes the IR. Generic code is checked once, as it is written.
#pragma once

#include "ir/program.h"
#include "sema/index/index.h"
#include "support/diagnostics.h"
#include "syntax/file.h"

namespace glen::sema {

struct ParsedFile {
  syntax::File syntax;
  ir::PackageId package;
  /// The package that each of its imports names, if any.
  SmallVector<ir::PackageId> imports;
  /// The packages whose names it sees with no qualifier, besides the prelude.
  SmallVector<ir::PackageId> openImports;
  /// Whether it belongs to a project that the program depends on.
  bool isInDependency = false;
};

struct Input {
  /// Each file's position here is its id.
  IdVector<FileId, ParsedFile> files;
  /// The first is the program's own.
  IdVector<ir::PackageId, ir::Package> packages;
  /// The packages that every file sees.
  SmallVector<ir::PackageId> prelude;
  /// Whether some source could not be read or found, so that an unknown name proves nothing.
  bool isIncomplete = false;
  /// Gives the names of the packages, loaded or not, that declare a public name.
  /// One is empty for a file beside the program that is not part of it.
  std::function<std::vector<std::string>(Symbol)> findPackagesOf;
  /// Library bodies are otherwise checked only when they are reached.
  bool checksWholeLibrary = false;
  /// The entry runs one of the `test` blocks in place of `main`.
  bool runsTests = false;
};

/// `diagnostics` must last as long as the program is worked on.
/// A function with errors is left without a body. `index` is filled in if it is given.
std::unique_ptr<ir::Program> check(const Input& input, Diagnostics& diagnostics,
                                   Index* index = nullptr);

} // namespace glen::sema
