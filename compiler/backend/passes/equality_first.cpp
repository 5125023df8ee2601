// `a < b or (a == b and rest)` is how keys are compared in order. As it is written, its first
// branch is the outcome itself, which a sort or a heap makes unpredictable. `if a == b { rest }
// else { a < b }` branches only on a tie. The two tests exclude each other, so they may come in any
// order.
#include "backend/passes/passes.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::BranchInst;
using llvm::CmpInst;

CmpInst* comparisonOf(const BasicBlock& block) {
  const auto* branch = llvm::dyn_cast<BranchInst>(block.getTerminator());
  return branch && branch->isConditional() ? llvm::dyn_cast<CmpInst>(branch->getCondition())
                                           : nullptr;
}

bool excludes(const CmpInst& order, const CmpInst& tie) {
  bool isTie = tie.getPredicate() == CmpInst::ICMP_EQ || tie.getPredicate() == CmpInst::FCMP_OEQ;
  return isTie && order.isFalseWhenEqual() &&
         std::is_permutation(
             order.op_begin(), order.op_end(), tie.op_begin(),
             [](const llvm::Use& a, const llvm::Use& b) { return a.get() == b.get(); });
}

/// `first` goes to `done` if its order holds. Its other successor tests for a tie and nothing else,
/// and goes to `done` if there is none.
bool reorder(BasicBlock& first) {
  CmpInst* order = comparisonOf(first);
  if (!order) return false;
  BasicBlock* done = first.getTerminator()->getSuccessor(0);
  BasicBlock* second = first.getTerminator()->getSuccessor(1);
  CmpInst* tie = comparisonOf(*second);
  if (!tie || &second->front() != tie || tie->getNextNode() != second->getTerminator() ||
      second->getSinglePredecessor() != &first || !excludes(*order, *tie) || !tie->hasOneUse() ||
      second->getTerminator()->getSuccessor(1) != done ||
      second->getTerminator()->getSuccessor(0) == done)
    return false;

  llvm::IRBuilder<> builder(first.getTerminator());
  for (llvm::PHINode& phi : done->phis())
    phi.setIncomingValueForBlock(second,
                                 builder.CreateSelect(order, phi.getIncomingValueForBlock(&first),
                                                      phi.getIncomingValueForBlock(second)));
  done->removePredecessor(&first, /*KeepOneInputPHIs=*/true);
  builder.CreateBr(second);
  first.getTerminator()->eraseFromParent();
  return true;
}

} // namespace

llvm::PreservedAnalyses TestEqualityFirst::run(llvm::Function& function,
                                               llvm::FunctionAnalysisManager& /*analyses*/) {
  bool isChanged = false;
  for (BasicBlock& block : function) isChanged |= reorder(block);
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
