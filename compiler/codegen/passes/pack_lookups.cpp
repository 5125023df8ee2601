// A loop that translates bytes through a table is bound by its stores. Each looked-up byte can be
// loaded straight into a lane of a vector, so four neighbours take one store and nothing more.
#include "codegen/passes/passes.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"

namespace glen::codegen {
namespace {

constexpr unsigned Lanes = 4;

/// Stores to rising addresses, in the order in which they run.
using Run = SmallVector<llvm::StoreInst*, Lanes>;

bool storesLoadedByte(const llvm::StoreInst& store) {
  const llvm::Value* value = store.getValueOperand();
  return store.isSimple() && value->getType()->isIntegerTy(8) && llvm::isa<llvm::LoadInst>(value) &&
         value->hasOneUse();
}

class LookupPacker {
public:
  LookupPacker(llvm::AAResults& aliases, llvm::ScalarEvolution& evolution, llvm::VectorType& type)
      : aliases_(aliases), evolution_(evolution), type_(type) {}

  bool pack(llvm::BasicBlock& block) {
    bool isChanged = false;
    Run run;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      if (!store || !storesLoadedByte(*store)) {
        if (!canWaitUntilAfter(run, instruction)) run.clear();
        continue;
      }
      if (!run.empty() && !follows(*store, *run.back())) run.clear();
      run.push_back(store);
      if (run.size() < Lanes) continue;
      join(std::exchange(run, {}));
      isChanged = true;
    }
    return isChanged;
  }

private:
  bool follows(llvm::StoreInst& next, llvm::StoreInst& last) {
    return llvm::isConsecutiveAccess(&last, &next, next.getDataLayout(), evolution_);
  }

  bool canWaitUntilAfter(const Run& run, const llvm::Instruction& instruction) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load && aliases_.pointsToConstantMemory(load->getPointerOperand())) return true;
    return llvm::isGuaranteedToTransferExecutionToSuccessor(&instruction) &&
           llvm::none_of(run, [&](llvm::StoreInst* store) {
             return llvm::isModOrRefSet(
                 aliases_.getModRefInfo(&instruction, llvm::MemoryLocation::get(store)));
           });
  }

  void join(const Run& run) {
    llvm::IRBuilder<> builder(run.back());
    llvm::Value* bytes = llvm::PoisonValue::get(&type_);
    for (auto [lane, store] : llvm::enumerate(run))
      bytes = builder.CreateInsertElement(bytes, store->getValueOperand(), lane);
    builder.CreateAlignedStore(bytes, run.front()->getPointerOperand(), llvm::Align(1));
    for (llvm::StoreInst* store : run) store->eraseFromParent();
  }

  llvm::AAResults& aliases_;
  llvm::ScalarEvolution& evolution_;
  llvm::VectorType& type_;
};

} // namespace

llvm::PreservedAnalyses PackLookups::run(llvm::Function& function,
                                         llvm::FunctionAnalysisManager& analyses) {
  auto* type = llvm::FixedVectorType::get(llvm::Type::getInt8Ty(function.getContext()), Lanes);
  // Before SSE4.1, no one instruction fills a lane with a byte.
  if (analyses.getResult<llvm::TargetIRAnalysis>(function).getVectorInstrCost(
          llvm::Instruction::InsertElement, type, llvm::TargetTransformInfo::TCK_RecipThroughput,
          /*Index=*/1) > 1)
    return llvm::PreservedAnalyses::all();
  LookupPacker packer(analyses.getResult<llvm::AAManager>(function),
                      analyses.getResult<llvm::ScalarEvolutionAnalysis>(function), *type);
  bool isChanged = false;
  for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function))
    for (llvm::BasicBlock* block : loop->blocks()) isChanged |= packer.pack(*block);
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::codegen
