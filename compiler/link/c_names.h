// Turns Glen's names into ones that C and C++ accept.
#pragma once

#include "support/common.h"

#include "llvm/ADT/StringSet.h"

namespace glen::link {

/// The names of one scope in a header, all different.
class CScope {
public:
  /// Keeps a name from being given out.
  void reserve(StringRef name) { taken_.insert(name); }
  /// Gives `wanted` if it can serve, and otherwise a name like it. It may be any text.
  std::string claim(StringRef wanted);
  /// As `claim`, but a name that can serve is never lost to another's replacement.
  std::vector<std::string> claimAll(ArrayRef<std::string> wanted);

private:
  llvm::StringSet<> taken_;
};

} // namespace glen::link
