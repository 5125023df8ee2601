// `glen profile`: runs a program that counts its branches, and adds the counts to a profile.
#pragma once

#include "backend/backend.h"
#include "support/memory_file.h"

namespace glen::driver {

class Profiler {
public:
  /// Refuses a file at `path` that is not a profile, before any time goes into the run.
  explicit Profiler(std::string path);

  backend::Counting countingFor(const mono::Module& module) const;

  /// Gives the program's exit status, or 128 and the signal that ended it. The profile is written
  /// in either case.
  int run(const std::string& executable, ArrayRef<std::string> arguments,
          std::vector<backend::PartCounts> layout) const;

private:
  void save(std::vector<backend::PartCounts> layout) const;

  std::string path_;
  MemoryFile counters_;
};

} // namespace glen::driver
