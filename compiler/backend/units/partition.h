// Divides a program into parts that LLVM can compile side by side.
//
// A *unit* is a function that is compiled once and never inlined. Of every other function, each
// part that calls it has a copy. A *shared* function is a unit that may still be inlined: its
// copies are only for that. Which functions are units follows from their own sizes and callers, and
// a caller knows of a unit only what the lowered IR says. So the code of a function is the same
// however the units are dealt out to parts.
#pragma once

#include "lower/module.h"

namespace glen::backend {

using PartId = Id<struct PartTag>;

/// LLVM's optimizer takes more than linear time on one function, and would take minutes on these.
bool isTooLargeToOptimize(const lower::Function& function);

/// Whether lowering generated it, so that it stands for no source.
inline bool isHelper(const lower::Function& function) { return function.sourceSize == 0; }

/// It depends on the program alone, so the output is the same on any number of cores. An edit to
/// one function seldom changes which units share a part, so the other parts stay in the cache.
class Partition {
public:
  Partition(const lower::Module& program, bool optimizes);

  size_t partCount() const { return parts_.size(); }
  /// The units that the part defines.
  ArrayRef<lower::FunctionId> membersOf(PartId part) const { return parts_[part].members; }
  /// A part is not optimized if it is one function that is too large for that, or only data.
  bool isOptimized(PartId part) const { return parts_[part].isOptimized; }
  /// The last part has no functions. It defines the program's variables and what the runtime reads,
  /// which includes the line of every site.
  bool holdsData(PartId part) const { return part.index + 1 == parts_.size(); }
  /// Absent for a function that is not a unit.
  PartId homeOf(lower::FunctionId id) const { return homes_[id]; }
  bool isShared(lower::FunctionId id) const { return shared_.contains(id); }
  /// The order in which to start them, so that all threads finish at about the same time.
  std::vector<PartId> largestFirst() const;

private:
  struct Unit {
    lower::FunctionId id;
    size_t work;
    /// A hash of its symbol.
    uint64_t rank;
  };
  struct Part {
    std::vector<lower::FunctionId> members;
    size_t work;
    bool isOptimized;
  };

  static size_t workOf(ArrayRef<Unit> units);
  static size_t chooseCut(ArrayRef<Unit> units);
  void add(ArrayRef<Unit> units, bool isOptimized);
  void divide(ArrayRef<Unit> units, size_t mostWork, bool optimizes);

  IdVector<PartId, Part> parts_;
  IdVector<lower::FunctionId, PartId> homes_;
  DenseSet<lower::FunctionId> shared_;
};

} // namespace glen::backend
