// How often each branch of a program was taken. docs/performance.md describes the file.
#pragma once

#include "support/common.h"

namespace glen::backend {

/// The counters that LLVM's instrumentation has given one function.
struct FunctionCounts {
  std::string symbol;
  /// Of the function's control flow. Counts with another hash are for other source.
  uint64_t hash = 0;
  std::vector<uint64_t> counts;
};

/// The functions of one part, in the order of their counters.
using PartCounts = std::vector<FunctionCounts>;

/// The counters of each part start on a page of their own, since the program maps them.
inline constexpr uint64_t CounterPageBytes = 4096;

class Profile {
public:
  /// Throws a `Refusal` unless the file is a whole profile.
  static Profile read(const std::string& path);

  /// Adds a run. `counters` is what the program, made of these parts, left in its counter file.
  void add(std::vector<PartCounts> parts, StringRef counters);

  /// The contents of its file.
  std::string text() const;
  /// The same in LLVM's indexed format, which the optimizer reads.
  std::string indexed() const;

private:
  std::vector<FunctionCounts> functions_;
};

} // namespace glen::backend
