// A call, with the instructions just before it that compute its arguments.
#pragma once

#include "opt/edit/body_index.h"

#include "llvm/ADT/SetVector.h"

namespace glen::opt {

/// It is a tree, whose *roots* are the parameters, variables and results that it starts from. Two
/// that are equal give the same value, if their roots and the memory that they read are the same.
class CallExpression {
public:
  /// Absent if a root may be set, or if the tree is large.
  static std::optional<CallExpression> at(ir::Types& types, const BodyIndex& index, Position call);

  bool isEqualTo(const CallExpression& other, const BodyIndex& index) const;
  /// Whether each root has its value by the time that `start` runs.
  bool hasRootsBefore(Position start, const BodyIndex& index) const;

  Position call() const { return steps_.back(); }
  /// Its instructions, in their order. They are in one block.
  ArrayRef<Position> steps() const { return steps_; }
  ArrayRef<ir::LocalId> roots() const { return roots_.getArrayRef(); }

private:
  bool isSame(const ir::Instruction& own, const ir::Instruction& others,
              const CallExpression& other, const BodyIndex& index) const;

  SmallVector<Position, 8> steps_;
  llvm::SmallSetVector<ir::LocalId, 4> roots_;
};

} // namespace glen::opt
