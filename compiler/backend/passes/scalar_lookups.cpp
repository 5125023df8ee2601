#include "backend/passes/passes.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

bool looksUpNarrowTable(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  constexpr unsigned NarrowestGather = 32;
  auto isLoadedInLoop = [&](const llvm::SCEV* part) {
    const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part);
    return unknown && !loop.isLoopInvariant(unknown->getValue());
  };
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load && load->getType()->isIntegerTy() &&
          load->getType()->getIntegerBitWidth() < NarrowestGather &&
          llvm::SCEVExprContains(evolution.getSCEV(load->getPointerOperand()), isLoadedInLoop))
        return true;
    }
  }
  return false;
}

} // namespace

llvm::PreservedAnalyses KeepLookupsScalar::run(llvm::Function& function,
                                               llvm::FunctionAnalysisManager& analyses) {
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder())
    if (loop->isInnermost() && looksUpNarrowTable(*loop, evolution))
      llvm::addStringMetadataToLoop(loop, "llvm.loop.vectorize.width", 1);
  return llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
