#pragma once

#include "support/common.h"

namespace glen {

/// A file that has a path but is in no folder, so that nothing can leave it behind.
class MemoryFile {
public:
  /// Throws a `Refusal` if the system has no room for it.
  explicit MemoryFile(StringRef contents = "");
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  /// Serves this process, and a child until it starts another program.
  std::string path() const { return format("/proc/self/fd/{0}", descriptor_); }
  /// Serves the user's other processes too.
  std::string pathForOthers() const;
  std::string read() const;

private:
  int descriptor_;
};

} // namespace glen
