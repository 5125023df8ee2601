// Divides the sources under a folder into programs, so that each file is loaded by one of them.
#pragma once

#include "sema/load/loader.h"

namespace glen::tools {

/// What a file says that bears on which program it and its neighbours belong to.
struct FileRole {
  FileRole() = default;
  explicit FileRole(const syntax::File& file);
  /// What cannot be read counts as empty. The loader reports it, if it matters.
  static FileRole of(const std::string& path, const sema::ProgramPaths& surroundings);
  bool operator==(const FileRole&) const = default;

  bool declaresMain = false;
  /// Also set if it has a syntax error, which may hide a test.
  bool mayHaveTests = false;
  /// The first name of each import, but for the standard library's.
  std::vector<std::string> importRoots;
};

/// A program, with the packages that are loaded beside it.
struct SurveyedProgram {
  auto operator<=>(const SurveyedProgram&) const = default;

  /// Tells the loader where this program is. `surroundings` has all else that the loader needs.
  sema::ProgramPaths locate(sema::ProgramPaths surroundings) const;

  /// As it would be named to `glen check`.
  std::string path;
  std::vector<std::string> extraPackages;
  /// Packages with no program above them are loaded through a made-up file at `path`.
  std::optional<std::string> madeUpText;
  /// Whether `path` is the folder of a project, which needs a survey of its own.
  bool isProject = false;
};

enum class Wanted : bool { Everything, Tests };

/// The programs under the folder `paths.path`, outermost first. The search leaves out hidden names
/// and dependencies, and does not follow links to folders.
///
/// - In a folder with several `main`s, each file is a program. A project's top folder is always
/// one.
/// - In a project, every other folder is a package, and other projects are left out.
/// - Outside one, a folder is a program of its own if it has a manifest or a `main`, or holds what
///   it imports.
std::vector<SurveyedProgram> survey(const sema::ProgramPaths& paths, Wanted wanted);

} // namespace glen::tools
