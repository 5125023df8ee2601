#pragma once

#include "tools/bind/records.h"

namespace glen::tools::bind {

/// Something that is not bound, or is bound with less than its whole type.
struct Omission {
  std::string name;
  std::string reason;
};

struct Package {
  /// The declarations, not yet formatted.
  std::string text;
  std::vector<Omission> omissions;
  /// Where C has the bytes of each struct, by its Glen name.
  std::map<std::string, RecordLayout> layouts;
  size_t functionsAskedFor = 0;
  size_t functionCount = 0;
  size_t typeCount = 0;
  size_t constantCount = 0;
};

} // namespace glen::tools::bind
