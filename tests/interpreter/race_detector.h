// Finds conflicting accesses by the iterations of a parallel loop, which run one after another
// here.
#pragma once

#include "tests/interpreter/value.h"

#include "support/source.h"

namespace glen::interpreter {

enum class Access : uint8_t { Read, Write };

class RaceDetector {
public:
  bool isInLoop() const { return !loops_.empty(); }

  void beginLoop() { loops_.emplace_back(); }
  /// `firstOwn` is the id of the first allocation that the iteration will make.
  void beginIteration(AllocationId firstOwn);
  void endLoop() { loops_.pop_back(); }

  /// Stops the run if the access conflicts with one by an earlier iteration of any open loop.
  void record(Access access, Pointer start, size_t scalarCount, Location location);
  /// Notes that a lock or a channel orders all earlier accesses to an allocation before later ones.
  void forget(AllocationId id) {
    for (Loop& loop : loops_) loop.histories.erase(id);
  }

private:
  /// The first access of one kind to a scalar. Iterations run in order, so if any access came from
  /// an earlier iteration than the current one, the first did.
  struct FirstAccess {
    /// Counts from 1, and is 0 if there was none.
    uint32_t iteration = 0;
    Location location;
  };

  struct History {
    FirstAccess read;
    FirstAccess write;
  };

  struct Loop {
    uint32_t iteration = 0;
    AllocationId firstOwn;
    /// By allocation and offset.
    DenseMap<AllocationId, DenseMap<uint32_t, History>> histories;
  };

  std::vector<Loop> loops_;
};

} // namespace glen::interpreter
