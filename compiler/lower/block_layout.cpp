#include "lower/block_layout.h"

namespace glen::lower {

BlockLayout::BlockLayout(const ir::Body& body)
    : destinations_(body.blocks.size()), startsBlock_(body.blocks.size(), false) {
  // A jump backwards stays, so a loop keeps its one latch, and an empty loop keeps a block.
  for (ir::BlockId id : llvm::reverse(body.blocks.ids())) {
    const ir::Instruction& first = body.blocks[id].instructions.front();
    bool isSkipped = id.index > 0 && first.op == ir::Op::Jump && first.targets[0] > id;
    destinations_[id] = isSkipped ? destinations_[first.targets[0]] : id;
  }
  ir::BlockId fallsInto;
  for (ir::BlockId id : body.blocks.ids()) {
    if (isSkipped(id)) continue;
    if (fallsInto && fallsInto != id) startsBlock_[fallsInto] = true;
    fallsInto = {};
    const ir::Block& block = body.blocks[id];
    for (ir::BlockId next : block.successors()) {
      if (block.terminator().op == ir::Op::Jump && next > id)
        fallsInto = destinations_[next];
      else
        startsBlock_[destinations_[next]] = true;
    }
  }
}

} // namespace glen::lower
