// Finds the checks that optimization has left, and where each stands.
#include "backend/alias_tags.h"
#include "backend/loops/loop_tools.h"
#include "backend/passes/checks.h"

namespace glen::backend {
namespace {

/// Whether `value` is computed from something that the loop loads, and that `isWanted` accepts.
bool usesLoad(const llvm::Value* value, const llvm::Loop& loop,
              llvm::function_ref<bool(const llvm::LoadInst&)> isWanted) {
  DenseSet<const llvm::Value*> seen;
  SmallVector<const llvm::Value*> pending{value};
  while (!pending.empty()) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(pending.pop_back_val());
    if (!instruction || !loop.contains(instruction) || !seen.insert(instruction).second) continue;
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
    if (load && isWanted(*load)) return true;
    llvm::append_range(pending, instruction->operand_values());
  }
  return false;
}

CheckFate fateOf(const llvm::Instruction& branch, const llvm::Loop* loop, CheckKind kind) {
  if (!loop) return CheckFate::OutsideLoops;
  for (const llvm::Loop* around = loop; around; around = around->getParentLoop())
    if (isRarelyRun(*around) && !isFallback(*around)) return CheckFate::InSlowCopy;
  const llvm::Value* condition = branch.getOperand(0);
  auto isHeader = [](const llvm::LoadInst& load) {
    return isHeaderTag(load.getMetadata(llvm::LLVMContext::MD_tbaa));
  };
  if (usesLoad(condition, *loop, [&](const llvm::LoadInst& load) { return !isHeader(load); }))
    return CheckFate::DependsOnData;
  if (kind == CheckKind::Generation || usesLoad(condition, *loop, isHeader))
    return CheckFate::MayChange;
  return loop->isInnermost() ? CheckFate::IrregularIndex : CheckFate::InOuterLoop;
}

/// The site that the trap is given when control comes to `target` from `from`, if that is known.
const llvm::ConstantInt* siteReached(const llvm::BasicBlock* from, const llvm::BasicBlock* target) {
  SmallVector<const llvm::BasicBlock*> path{from, target};
  while (path.back()->getSingleSuccessor()) path.push_back(path.back()->getSingleSuccessor());
  const auto* call = llvm::cast<llvm::CallInst>(path.back()->getTerminator()->getPrevNode());
  const llvm::Value* site = call->getArgOperand(call->arg_size() - 1);
  for (; path.size() > 1; path.pop_back())
    site = site->DoPHITranslation(path.back(), path[path.size() - 2]);
  return llvm::dyn_cast<llvm::ConstantInt>(site);
}

} // namespace

std::vector<SurvivingCheck> findSurvivingChecks(llvm::Module& module) {
  std::vector<SurvivingCheck> checks;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    llvm::DominatorTree dominators(function);
    llvm::LoopInfo loops(dominators);
    for (llvm::BasicBlock& block : function) {
      for (llvm::BasicBlock* target : llvm::successors(&block)) {
        std::optional<CheckKind> kind =
            block.getSingleSuccessor() ? std::nullopt : failedCheckAt(*target);
        const llvm::ConstantInt* site = kind ? siteReached(&block, target) : nullptr;
        if (site)
          checks.push_back({static_cast<uint32_t>(site->getZExtValue()), *kind,
                            fateOf(*block.getTerminator(), loops.getLoopFor(&block), *kind)});
      }
    }
  }
  return checks;
}

} // namespace glen::backend
