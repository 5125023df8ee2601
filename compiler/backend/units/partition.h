// Divides a program into parts that LLVM can compile side by side.
//
// A *unit* is a function that is compiled once and never inlined. Of every other function, each
// part that calls it has a copy. Which functions are units follows from their own sizes and
// callers, and a caller knows of a unit only what the lowered IR says. So the code of a function is
// the same however the units are dealt out to parts.
#pragma once

#include "lower/module.h"

namespace glen::backend {

using PartId = Id<struct PartTag>;

/// LLVM's optimizer takes more than linear time on one function, and would take minutes on these.
bool isTooLargeToOptimize(const lower::Function& function);

/// It depends on the program alone, so the output is the same on any number of cores.
class Partition {
public:
  Partition(const lower::Module& program, bool optimizes);

  size_t partCount() const { return members_.size(); }
  /// The units that the part defines.
  ArrayRef<lower::FunctionId> membersOf(PartId part) const { return members_[part]; }
  /// Whether the part is one function that is too large to optimize.
  bool isOversized(PartId part) const { return part.index < oversizedCount_; }
  /// Absent for a function that is not a unit.
  PartId homeOf(lower::FunctionId id) const { return homes_[id]; }

private:
  void add(lower::FunctionId id, bool startsPart);

  IdVector<PartId, std::vector<lower::FunctionId>> members_;
  size_t oversizedCount_ = 0;
  IdVector<lower::FunctionId, PartId> homes_;
};

} // namespace glen::backend
