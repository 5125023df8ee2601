// LLVM's vectorizer takes each branch for a predicted one, and so may see no gain in a loop that
// sorts data into kinds. A loop that suits it, and whose arms are cheap and touch no memory, runs
// every arm and selects among their results.
#include "backend/loops/outer_plan.h"
#include "backend/loops/passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <deque>

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// In instructions and edges.
constexpr size_t MostSpeculated = 48;

class Flattener {
public:
  Flattener(llvm::Loop& loop, LoopAnalyses analyses)
      : loop_(loop), evolution_(analyses.evolution), blocks_(blocksInOrder(loop, analyses.loops)) {
    for (BasicBlock* block : blocks_) {
      bool isSure = analyses.dominators.dominates(block, loop.getLoopLatch());
      for (Instruction& instruction : *block) {
        if (instruction.isTerminator() || llvm::isa<llvm::PHINode>(instruction)) continue;
        if (!isSure)
          speculated_.push_back(&instruction);
        else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
          sureAccesses_.push_back(&instruction);
      }
    }
  }

  bool pays() {
    auto endsInBranch = [](BasicBlock* block) {
      return llvm::isa<llvm::BranchInst, llvm::SwitchInst>(block->getTerminator());
    };
    size_t edges = 0;
    for (BasicBlock* block : blocks_) edges += llvm::succ_size(block);
    return speculated_.size() + edges <= MostSpeculated && llvm::all_of(blocks_, endsInBranch) &&
           isAcyclic() &&
           llvm::all_of(sureAccesses_, [&](Instruction* each) { return isConsecutive(*each); }) &&
           llvm::all_of(speculated_, canSpeculate);
  }

  /// Leaves the blocks in a row, for the next clean-up to merge.
  void run() {
    for (Instruction* instruction : speculated_) instruction->dropUBImplyingAttrsAndMetadata();
    for (BasicBlock* block : blocks_) {
      llvm::IRBuilder<> builder(block, block->getFirstNonPHIIt());
      Value* isReached = builder.getInt1(block == loop_.getHeader());
      if (block != loop_.getHeader()) {
        for (BasicBlock* from : llvm::predecessors(block))
          isReached = builder.CreateLogicalOr(isReached, taken_.at({from, block}));
        for (llvm::PHINode& phi : llvm::make_early_inc_range(block->phis())) select(phi, builder);
      }
      noteEdges(*block, isReached);
    }
    for (auto [block, next] : llvm::zip(blocks_, llvm::drop_begin(blocks_)))
      llvm::ReplaceInstWithInst(block->getTerminator(), llvm::BranchInst::Create(next));
  }

private:
  /// A cycle with two entries is no loop to LLVM, so an innermost loop may hold one.
  bool isAcyclic() const {
    llvm::SmallPtrSet<const BasicBlock*, 16> earlier{loop_.getHeader()};
    auto isEarlier = [&](const BasicBlock* block) { return earlier.contains(block); };
    for (const BasicBlock* block : llvm::drop_begin(blocks_)) {
      if (!llvm::all_of(llvm::predecessors(block), isEarlier)) return false;
      earlier.insert(block);
    }
    return true;
  }

  bool isConsecutive(Instruction& access) {
    const llvm::SCEV* address = evolution_.getSCEV(llvm::getLoadStorePointerOperand(&access));
    if (evolution_.isLoopInvariant(address, &loop_)) return llvm::isa<llvm::LoadInst>(access);
    return stepsByElement(access, loop_, evolution_);
  }

  static bool canSpeculate(const Instruction* instruction) {
    bool isSlow = instruction->isIntDivRem() || instruction->getOpcode() == Instruction::FDiv;
    return !isSlow && !instruction->mayReadOrWriteMemory() &&
           llvm::isSafeToSpeculativelyExecute(instruction);
  }

  void select(llvm::PHINode& phi, llvm::IRBuilderBase& builder) {
    Value* value = nullptr;
    for (auto [from, incoming] : llvm::zip(phi.blocks(), phi.incoming_values()))
      value = value ? builder.CreateSelect(taken_.at({from, phi.getParent()}), incoming, value)
                    : incoming.get();
    phi.replaceAllUsesWith(value);
    phi.eraseFromParent();
  }

  /// The `and` is a select, so that a test which is poison in a block that is not reached is
  /// ignored.
  void noteEdges(BasicBlock& block, Value* isReached) {
    llvm::IRBuilder<> builder(block.getTerminator());
    auto note = [&](BasicBlock* next, Value* test) {
      Value*& taken = taken_.try_emplace({&block, next}, builder.getFalse()).first->second;
      taken = builder.CreateLogicalOr(taken, builder.CreateLogicalAnd(isReached, test));
    };
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator())) {
      Value* isListed = builder.getFalse();
      for (const auto& each : choice->cases()) {
        Value* matches = builder.CreateICmpEQ(choice->getCondition(), each.getCaseValue());
        note(each.getCaseSuccessor(), matches);
        isListed = builder.CreateOr(isListed, matches);
      }
      return note(choice->getDefaultDest(), builder.CreateNot(isListed));
    }
    auto* branch = llvm::cast<llvm::BranchInst>(block.getTerminator());
    if (branch->isUnconditional()) return note(branch->getSuccessor(0), builder.getTrue());
    note(branch->getSuccessor(0), branch->getCondition());
    note(branch->getSuccessor(1), builder.CreateNot(branch->getCondition()));
  }

  llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  SmallVector<BasicBlock*> blocks_;
  SmallVector<Instruction*> speculated_;
  SmallVector<Instruction*> sureAccesses_;
  DenseMap<std::pair<BasicBlock*, BasicBlock*>, Value*> taken_;
};

} // namespace

llvm::PreservedAnalyses FlattenBranches::run(llvm::Function& function,
                                             llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  std::deque<Flattener> flatteners;
  for (llvm::Loop* loop : found.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || loop->getNumBlocks() < 3 || isRarelyRun(*loop) || hasCall(*loop) ||
        !suitsLoopVectorizer(*loop, found))
      continue;
    Flattener flattener(*loop, found);
    if (!flattener.pays()) continue;
    remarkChange(*loop, "has selects in place of its branches");
    flatteners.push_back(std::move(flattener));
  }
  for (Flattener& flattener : flatteners) flattener.run();
  return flatteners.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
}

} // namespace glen::backend
