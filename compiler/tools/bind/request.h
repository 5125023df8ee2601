#pragma once

#include "support/common.h"

namespace glen::tools::bind {

/// What `glen bind` is asked for.
struct Request {
  /// Each is a path, or else a name to look for as `#include <NAME>` does.
  std::vector<std::string> headers;
  std::vector<std::string> includeFolders;
  /// `NAME` or `NAME=VALUE`.
  std::vector<std::string> definitions;
  /// Globs. With none, all that belongs to the headers is bound.
  std::vector<std::string> names;
  bool dropsComments = false;
};

} // namespace glen::tools::bind
