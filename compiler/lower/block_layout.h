// Sema leaves many blocks that only jump, and each block costs LLVM more than an instruction.
#pragma once

#include "ir/body.h"

namespace glen::lower {

class BlockLayout {
public:
  explicit BlockLayout(const ir::Body& body);

  /// Whether the block only jumps, so that its predecessors can go straight to `destinationOf` it.
  bool isSkipped(ir::BlockId id) const { return destinations_[id] != id; }
  ir::BlockId destinationOf(ir::BlockId id) const { return destinations_[id]; }
  /// False for a block that is skipped, or is entered only by a jump from the code just before it.
  bool startsBlock(ir::BlockId id) const { return startsBlock_[id]; }

private:
  IdVector<ir::BlockId, ir::BlockId> destinations_;
  IdVector<ir::BlockId, bool> startsBlock_;
};

} // namespace glen::lower
