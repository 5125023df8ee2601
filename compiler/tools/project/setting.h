#pragma once

#include "support/common.h"
#include "support/refusal.h"

namespace glen::tools::project {

/// A string from a manifest, a lock or the command line.
struct Setting {
  std::string value;
  /// `FILE:LINE:COLUMN`, or nothing if the string is from no file.
  std::string place;
};

[[noreturn]] inline void refuseAt(StringRef place, const std::string& message) {
  throw Refusal(place.empty() ? message : format("{0}: {1}", place, message));
}

/// Whether `text` is UTF-8 with no control character, and so can be stored and shown as it is.
bool isPlainText(StringRef text);

} // namespace glen::tools::project
