#include "ir/body.h"

namespace glen::ir {

StringRef opName(Op op) {
  static constexpr const char* names[] = {
#define GLEN_OP(Name, text, consumes, DetailKind) text,
#include "ir/ops.def"
  };
  return names[static_cast<size_t>(op)];
}

bool consumesOperands(Op op) {
  static constexpr bool table[] = {
#define GLEN_OP(Name, text, consumes, DetailKind) consumes,
#include "ir/ops.def"
  };
  return table[static_cast<size_t>(op)];
}

Detail::Kind detailOf(Op op) {
  static constexpr Detail::Kind kinds[] = {
#define GLEN_OP(Name, text, consumes, DetailKind) Detail::Kind::DetailKind,
#include "ir/ops.def"
  };
  return kinds[static_cast<size_t>(op)];
}

/// One pass does, since only a loop's back edge goes to an earlier block.
void removeUnreachableBlocks(Body& body) {
  IdVector<BlockId, bool> isReached(body.blocks.size());
  isReached[BlockId(0)] = true;
  IdVector<BlockId, BlockId> newIds(body.blocks.size());
  IdVector<BlockId, Block> kept;
  for (BlockId id : body.blocks.ids()) {
    if (!isReached[id]) continue;
    for (BlockId successor : body.blocks[id].successors()) isReached[successor] = true;
    newIds[id] = kept.add(std::move(body.blocks[id]));
  }
  for (Block& block : kept)
    for (BlockId& target : block.instructions.back().targets)
      if (target) target = newIds[target];
  body.blocks = std::move(kept);
}

} // namespace glen::ir
