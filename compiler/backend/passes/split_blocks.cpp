#include "backend/passes/passes.h"

namespace glen::backend {

void splitLongBlocks(llvm::Function& function) {
  constexpr size_t LongestBlock = 1000;
  SmallVector<llvm::Instruction*> starts;
  for (llvm::BasicBlock& block : function) {
    size_t length = 0;
    for (llvm::Instruction& instruction : block) {
      // Phis must stay at the top of their block, and stack slots in the entry.
      length = llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction) ? 0 : length + 1;
      if (length > 0 && length % LongestBlock == 0) starts.push_back(&instruction);
    }
  }
  // The code generator joins blocks again, unless their address is taken.
  for (llvm::Instruction* start : llvm::reverse(starts))
    llvm::BlockAddress::get(start->getParent()->splitBasicBlock(start));
}

} // namespace glen::backend
