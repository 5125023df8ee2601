// glen.lock, which pins a commit for each dependency that comes from git.
#pragma once

#include "tools/project/manifest.h"

#include <map>

namespace glen::tools::project {

inline constexpr const char* LockName = "glen.lock";

struct Pin {
  bool operator==(const Pin&) const = default;
  StringRef shortCommit() const { return StringRef(commit).take_front(10); }

  /// The pin holds only while the manifest names this origin.
  Origin origin;
  std::string commit;
};

/// By the dependency's name.
using Pins = std::map<std::string, Pin>;

/// A line for each pin whose commit has changed.
std::string describeMoves(const Pins& before, const Pins& after);

// Each of these throws a `Refusal` for a mistake.

Pins parseLock(const std::string& path, StringRef text);
/// The text of a lock that pins nothing.
std::string newLockText();
/// The text of a valid lock, edited to hold exactly `pins`.
std::string withPins(const std::string& path, const std::string& text, const Pins& pins);

} // namespace glen::tools::project
