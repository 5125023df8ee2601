// Finds every mention of a declaration, in all the programs that can see it.
#pragma once

#include "tools/lsp/workspace.h"

namespace glen::tools::lsp {

/// Where a name stands, in terms that outlast an analysis.
struct Mention {
  bool operator<(const Mention& other) const {
    return std::tie(path, range) < std::tie(other.path, other.range);
  }

  std::string path;
  protocol::Range range;
  bool isInLibrary = false;
  bool isInDependency = false;
};

struct Uses {
  /// There are several if they are an interface's function and its overrides.
  std::set<Mention> declarations;
  /// Includes the declarations.
  std::set<Mention> mentions;
  /// The programs that were searched.
  std::set<Program> programs;
};

/// The uses of the name at a request's position, if there is one.
std::optional<Uses> findUses(Workspace& workspace, const json::Value& params);

} // namespace glen::tools::lsp
