// Decides which program a file belongs to, as no project file says so.
#pragma once

#include "sema/load/loader.h"

namespace glen::tools::lsp {

struct Program {
  auto operator<=>(const Program&) const = default;

  /// Tells the loader where this program is. `surroundings` has the modules and the unsaved texts.
  sema::ProgramPaths locate(sema::ProgramPaths surroundings) const;

  /// As it would be named to `glen check`.
  std::string path;
  std::string libraryFolder;
  /// A package that no program imports is checked through a made-up file at `path`, with this text.
  std::string madeUpText;
  bool isStandardLibrary = false;
};

/// What a file says that bears on which program it and its neighbours belong to.
struct FileRole {
  FileRole() = default;
  explicit FileRole(const syntax::File& file);
  bool operator==(const FileRole&) const = default;

  bool declaresMain = false;
  /// The first name of each import, but for the standard library's.
  std::vector<std::string> importRoots;
};

/// The programs that hold the source file at `path`. There is at least one.
///
/// - A folder with one `main` is a program.
/// - In a folder with several, each file is a program.
/// - A folder with none is a package, of the nearest programs above it that import it.
std::vector<Program> programsWith(const std::string& path, const sema::ProgramPaths& surroundings);

} // namespace glen::tools::lsp
