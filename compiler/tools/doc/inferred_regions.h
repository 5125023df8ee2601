// The regions that the compiler infers for the functions that `glen doc` lists.
#pragma once

#include "sema/load/loader.h"

#include <map>

namespace glen::tools {

/// Sources need only parse to be documented. So a program that has another error, or a dependency
/// that has not been fetched, adds nothing here and is not reported.
class InferredRegions {
public:
  /// Checks the programs in the file or the folder at `paths.path`.
  void addPrograms(sema::ProgramPaths paths);

  /// The signature of the function whose name is at `name`. Empty unless its regions are inferred.
  std::string signatureAt(const Sources& sources, Location name) const;

private:
  /// A file's real path, and an offset in it.
  using Place = std::pair<std::string, size_t>;

  static Place placeOf(const Sources& sources, Location location);
  void addProgram(const sema::ProgramPaths& paths);

  std::map<Place, std::string> signatures_;
};

} // namespace glen::tools
