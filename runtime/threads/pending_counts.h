// The counts of shared values while several threads may change them.
#pragma once

#include "runtime/abi.h"

namespace glen::runtime {

inline bool isInParallel() { return glen_thread.pendingCopies != nullptr; }

/// While this exists, the thread keeps its new copies to itself. It counts them at the end, which
/// must come before another thread sees what this one has made.
class ParallelCounting {
public:
  ParallelCounting();
  ~ParallelCounting();
  ParallelCounting(const ParallelCounting&) = delete;
  ParallelCounting& operator=(const ParallelCounting&) = delete;

private:
  abi::PendingCopies* outer_;
};

} // namespace glen::runtime
