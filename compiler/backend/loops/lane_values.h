// The values that lanes have computed, and the ways from one `Form` to another.
#pragma once

#include "backend/loops/lane_plan.h"

#include "llvm/IR/IRBuilder.h"

namespace glen::backend {

/// It folds only constants. A loop's phis are incomplete while its body is built, and LLVM's
/// simplifier would conclude from what they have so far: that one with no values is never 0.
using LaneIrBuilder = llvm::IRBuilder<>;

/// One value, or one for each lane if the form is `Scalars`.
using Parts = SmallVector<llvm::Value*, 1>;

class LaneValues {
public:
  LaneValues(const LanePlan& plan, LaneIrBuilder& builder, unsigned lanes)
      : plan_(plan), builder_(builder), lanes_(lanes) {}

  /// In the value's own form.
  Parts& operator[](llvm::Value* value) { return parts_[value]; }

  // A value from outside the loop is the same in all lanes.
  llvm::Value* lane(llvm::Value* value, unsigned lane);
  llvm::Value* vector(llvm::Value* value);
  Parts inForm(llvm::Value* value, Form form);

  /// `value` plus `amount`, in bytes if it is a pointer.
  llvm::Value* advanced(llvm::Value* value, llvm::Value* amount);

  // A mask is a vector of i1, or one i1 that holds for all lanes or for none. What an idle lane has
  // computed may be poison, so these are logical operations.
  llvm::Value* both(llvm::Value* mask, llvm::Value* condition);
  llvm::Value* either(llvm::Value* mask, llvm::Value* other);
  llvm::Value* choose(llvm::Value* mask, llvm::Value* ifSet, llvm::Value* otherwise);
  llvm::Value* any(llvm::Value* mask);
  llvm::Value* spread(llvm::Value* scalarOrVector);

private:
  const LanePlan& plan_;
  LaneIrBuilder& builder_;
  unsigned lanes_;
  DenseMap<llvm::Value*, Parts> parts_;
};

} // namespace glen::backend
