// Classic live-variable analysis: which locals may be used later, before they get a new value.
#pragma once

#include "ir/types.h"

#include "llvm/ADT/SparseBitVector.h"

namespace glen::ir {

/// Indexed by local.
using LocalSet = llvm::SparseBitVector<>;

class LiveVariables {
public:
  /// Follows only the locals that `isTracked` accepts.
  LiveVariables(const Body& body, llvm::function_ref<bool(LocalId)> isTracked);

  const LocalSet& onExit(BlockId id) const { return onExit_[id]; }
  /// Turns the locals that are live after `instruction` into those that are live before it.
  void stepBack(const Instruction& instruction, LocalSet& live) const;

private:
  IdVector<LocalId, bool> isTracked_;
  IdVector<BlockId, LocalSet> onExit_;
};

/// The locals that a `ref` is taken of, and so can change unseen.
IdVector<LocalId, bool> findExposedLocals(Types& types, const Body& body);

} // namespace glen::ir
