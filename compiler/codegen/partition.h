// Divides a program into parts that LLVM can compile side by side.
#pragma once

#include "mono/module.h"

namespace glen::codegen {

using PartId = Id<struct PartTag>;

/// In instructions of our IR.
size_t sizeOf(const mono::Instance& function);

/// LLVM's optimizer takes more than linear time on one function, and would take minutes on these.
bool isTooLargeToOptimize(const mono::Instance& function);

/// It depends on the program alone, so the output is the same on any number of cores.
class Partition {
public:
  /// With `mayDivide`, a large program gets several parts.
  Partition(mono::Module& module, bool optimizes, bool mayDivide);

  size_t partCount() const { return members_.size(); }
  /// The functions that the part defines for all parts.
  ArrayRef<ir::FunctionId> membersOf(PartId part) const { return members_[part]; }
  /// Whether the part is one function that is too large to optimize.
  bool isOversized(PartId part) const { return part.index < oversizedCount_; }
  /// Absent for a function of which each part that calls it has a copy, to inline.
  PartId homeOf(ir::FunctionId id) const { return homes_[id]; }
  /// LLVM inlines a function into its only caller whatever its size, so a whole program could end
  /// up in `main`, and passes take more than linear time on that. These stay out.
  bool staysOutOfCaller(ir::FunctionId id) const { return staysOut_[id]; }

private:
  void add(ir::FunctionId id, bool startsPart);

  IdVector<PartId, std::vector<ir::FunctionId>> members_;
  size_t oversizedCount_ = 0;
  IdVector<ir::FunctionId, PartId> homes_;
  IdVector<ir::FunctionId, bool> staysOut_;
};

} // namespace glen::codegen
