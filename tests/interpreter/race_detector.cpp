#include "tests/interpreter/race_detector.h"

#include "tests/interpreter/halt.h"

namespace glen::interpreter {

void RaceDetector::beginIteration(AllocationId firstOwn) {
  ++loops_.back().iteration;
  loops_.back().firstOwn = firstOwn;
}

void RaceDetector::record(Access access, Pointer start, size_t scalarCount, Location location) {
  for (Loop& loop : loops_) {
    // Another iteration could find this one's allocations only by a race on an older one.
    if (start.allocation >= loop.firstOwn) continue;
    auto requireNoEarlier = [&](FirstAccess other, StringRef verb) {
      if (other.iteration == 0 || other.iteration == loop.iteration) return;
      stop(Rule::Race, "two iterations of a parallel loop access this, and one of them writes",
           other.location, format("another iteration {0} it here", verb));
    };
    for (uint32_t offset : llvm::seq<uint32_t>(start.offset, start.offset + scalarCount)) {
      History& history = loop.histories[start.allocation][offset];
      requireNoEarlier(history.write, "writes");
      if (access == Access::Write) requireNoEarlier(history.read, "reads");
      FirstAccess& first = access == Access::Write ? history.write : history.read;
      if (first.iteration == 0) first = {loop.iteration, location};
    }
  }
}

} // namespace glen::interpreter
