// LLVM hoists a load that an iteration might have skipped only by dropping its alias tag, and then
// every store seems to change it. A tag tells of the memory, whether or not the value is used, so
// this pass keeps it.
#include "backend/loops/dependences.h"
#include "backend/loops/passes.h"

#include "llvm/Analysis/ValueTracking.h"

namespace glen::backend {
namespace {

/// In instructions. Each load is compared with each write.
constexpr size_t LargestLoop = 600;

/// What a call's attributes say of an address holds only behind the tests before it.
bool hoistAddress(llvm::LoadInst& load, llvm::Loop& loop, bool& isChanged) {
  llvm::Instruction* entry = loop.getLoopPreheader()->getTerminator();
  llvm::Instruction* lastUnmoved = entry->getPrevNode();
  bool isInvariant = loop.makeLoopInvariant(load.getPointerOperand(), isChanged);
  for (llvm::Instruction* moved = entry->getPrevNode(); moved != lastUnmoved;
       moved = moved->getPrevNode())
    moved->dropUBImplyingAttrsAndMetadata();
  return isInvariant;
}

bool hoistFrom(llvm::Loop& loop, LoopAnalyses analyses, llvm::AAResults& aliases) {
  llvm::Instruction* entry = loop.getLoopPreheader()->getTerminator();
  Dependences dependences(loop, analyses, aliases);
  bool isChanged = false;
  for (llvm::BasicBlock* block : blocksInOrder(loop, analyses.loops)) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (!load || !load->isSimple() || !hoistAddress(*load, loop, isChanged) ||
          !llvm::isSafeToSpeculativelyExecute(load, entry, nullptr, &analyses.dominators) ||
          !dependences.isNeverWritten(*load))
        continue;
      // What is known of a pointer that is loaded holds only behind the tests before it.
      if (load->getType()->isPointerTy()) continue;
      load->dropUBImplyingAttrsAndMetadata({llvm::LLVMContext::MD_tbaa});
      load->moveBefore(entry->getIterator());
      load->updateLocationAfterHoist();
      isChanged = true;
    }
  }
  return isChanged;
}

} // namespace

llvm::PreservedAnalyses HoistLoads::run(llvm::Function& function,
                                        llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  bool isChanged = false;
  for (llvm::Loop* loop : found.loops.getLoopsInPreorder())
    if (loop->getLoopPreheader() && sizeOf(*loop) <= LargestLoop)
      isChanged |= hoistFrom(*loop, found, analyses.getResult<llvm::AAManager>(function));
  if (!isChanged) return llvm::PreservedAnalyses::all();
  llvm::PreservedAnalyses preserved;
  preserved.preserveSet<llvm::CFGAnalyses>();
  return preserved;
}

} // namespace glen::backend
