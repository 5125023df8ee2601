// Decides which program a file belongs to.
#pragma once

#include "tools/survey.h"

namespace glen::tools::lsp {

struct Program {
  auto operator<=>(const Program&) const = default;

  /// Tells the loader where this program is. `surroundings` has the modules and the unsaved texts.
  /// Throws a `Refusal` if its project has a mistake, or a dependency that has not been fetched.
  sema::ProgramPaths locate(sema::ProgramPaths surroundings) const;

  SurveyedProgram sources;
  std::string libraryFolder;
  bool isStandardLibrary = false;
};

/// The programs that may hold the source file at `path`. There is at least one, and the first does.
///
/// - In a project, they are those that `glen check` covers.
/// - Outside one, a folder with one `main` is a program.
/// - In a folder with several, each file is a program.
/// - A folder with none is a package, of the nearest programs above it that import it.
std::vector<Program> programsWith(const std::string& path, const sema::ProgramPaths& surroundings);

/// Whether any source in the folder of the file at `path` declares `main`.
bool isBesideMain(const std::string& path, const sema::ProgramPaths& surroundings);

} // namespace glen::tools::lsp
