#include "backend/loops/loop_tools.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace glen::backend {

using llvm::BasicBlock;

namespace {

constexpr const char* RarelyRunAttribute = "glen.loop.rarely_run";
constexpr const char* FallbackAttribute = "glen.loop.fallback";

template <typename Remark>
void remark(const llvm::Loop& loop, StringRef name, StringRef text) {
  llvm::LLVMContext& context = loop.getHeader()->getContext();
  if (context.getDiagHandlerPtr()->isPassedOptRemarkEnabled(OurPasses))
    context.diagnose(Remark(OurPasses, name, loop.getStartLoc(), loop.getHeader()) << text);
}

} // namespace

LoopAnalyses LoopAnalyses::of(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  return {analyses.getResult<llvm::LoopAnalysis>(function),
          analyses.getResult<llvm::DominatorTreeAnalysis>(function),
          analyses.getResult<llvm::ScalarEvolutionAnalysis>(function)};
}

llvm::PreservedAnalyses transformOneByOne(ArrayRef<llvm::Loop*> loops,
                                          llvm::FunctionAnalysisManager& analyses,
                                          llvm::function_ref<bool(llvm::Loop&)> transform) {
  bool isChanged = false;
  for (BasicBlock* header :
       llvm::map_to_vector(loops, [](llvm::Loop* loop) { return loop->getHeader(); })) {
    llvm::Function& function = *header->getParent();
    if (!transform(*analyses.getResult<llvm::LoopAnalysis>(function).getLoopFor(header))) continue;
    analyses.invalidate(function, llvm::PreservedAnalyses::none());
    isChanged = true;
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

size_t sizeOf(const llvm::Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  return size;
}

SmallVector<BasicBlock*> blocksInOrder(llvm::Loop& loop, const llvm::LoopInfo& loops) {
  llvm::LoopBlocksRPO order(&loop);
  order.perform(&loops);
  return {order.begin(), order.end()};
}

bool stepsByElement(llvm::Instruction& access, const llvm::Loop& loop,
                    llvm::ScalarEvolution& evolution) {
  llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
  const auto* address =
      pointer ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(pointer)) : nullptr;
  if (!address || address->getLoop() != &loop) return false;
  const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(address->getOperand(1));
  return step && step->getAPInt().abs() ==
                     access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access));
}

bool hasCall(const llvm::Loop& loop) {
  auto isCall = [](const llvm::Instruction& instruction) {
    return llvm::isa<llvm::CallInst>(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction);
  };
  return llvm::any_of(loop.blocks(),
                      [&](BasicBlock* block) { return llvm::any_of(*block, isCall); });
}

bool leadsToTrap(const BasicBlock* block) {
  return llvm::IsBlockFollowedByDeoptOrUnreachable(block);
}

bool isColdInProfile(const llvm::Loop& loop, llvm::FunctionAnalysisManager& analyses) {
  llvm::Function& function = *loop.getHeader()->getParent();
  if (!function.hasProfileData()) return false;
  const auto* summary = analyses.getResult<llvm::ModuleAnalysisManagerFunctionProxy>(function)
                            .getCachedResult<llvm::ProfileSummaryAnalysis>(*function.getParent());
  auto& frequencies = analyses.getResult<llvm::BlockFrequencyAnalysis>(function);
  return summary && llvm::all_of(loop.blocks(), [&](const BasicBlock* block) {
           return summary->isColdBlock(block, &frequencies);
         });
}

unsigned vectorBitsOf(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  return analyses.getResult<llvm::TargetIRAnalysis>(function)
      .getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector)
      .getFixedValue();
}

const llvm::SCEVAddRecExpr* asCounter(llvm::PHINode& phi, const llvm::Loop& loop,
                                      llvm::ScalarEvolution& evolution) {
  if (!evolution.isSCEVable(phi.getType())) return nullptr;
  const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(&phi));
  return counter && counter->getLoop() == &loop && counter->isAffine() ? counter : nullptr;
}

bool canExpandBefore(const llvm::SCEV* value, const llvm::Loop& loop,
                     llvm::ScalarEvolution& evolution) {
  // Operands are shared, so an expression may be exponentially larger than its code.
  constexpr size_t LargestExpression = 200;
  return !llvm::isa<llvm::SCEVCouldNotCompute>(value) &&
         value->getExpressionSize() <= LargestExpression &&
         llvm::SCEVExpander(evolution, "")
             .isSafeToExpandAt(value, loop.getLoopPreheader()->getTerminator());
}

llvm::Value* expandBefore(const llvm::SCEV* value, const llvm::Loop& loop,
                          llvm::ScalarEvolution& evolution) {
  return llvm::SCEVExpander(evolution, "")
      .expandCodeFor(value, nullptr, loop.getLoopPreheader()->getTerminator()->getIterator());
}

LoopCopy::LoopCopy(llvm::Loop& original, LoopAnalyses analyses, const llvm::Twine& suffix)
    : choice(original.getLoopPreheader()) {
  SmallVector<BasicBlock*> exits;
  original.getUniqueExitBlocks(exits);
  BasicBlock* entry =
      llvm::SplitBlock(choice, choice->getTerminator(), &analyses.dominators, &analyses.loops);
  SmallVector<BasicBlock*> blocks;
  loop = llvm::cloneLoopWithPreheader(entry, choice, &original, copies_, suffix, &analyses.loops,
                                      &analyses.dominators, blocks);
  llvm::remapInstructionsInBlocks(blocks, copies_);
  preheader = blocks.front();
  for (BasicBlock* exit : exits) {
    for (llvm::PHINode& phi : exit->phis()) {
      analyses.evolution.forgetLcssaPhiWithNewPredecessor(&original, &phi);
      for (unsigned index : llvm::seq(phi.getNumIncomingValues())) {
        BasicBlock* from = phi.getIncomingBlock(index);
        if (original.contains(from))
          phi.addIncoming((*this)[phi.getIncomingValue(index)],
                          llvm::cast<BasicBlock>((*this)[from]));
      }
    }
  }
}

llvm::Value* LoopCopy::operator[](llvm::Value* value) const {
  llvm::Value* copy = copies_.lookup(value);
  return copy ? copy : value;
}

void markRarelyRun(llvm::Loop& loop) {
  for (llvm::Loop* each : loop.getLoopsInPreorder()) {
    llvm::addStringMetadataToLoop(each, "llvm.loop.isvectorized", 1);
    llvm::addStringMetadataToLoop(each, RarelyRunAttribute, 1);
    each->setLoopAlreadyUnrolled();
  }
}

bool isRarelyRun(const llvm::Loop& loop) {
  return llvm::getBooleanLoopAttribute(&loop, RarelyRunAttribute);
}

void markAsFallback(llvm::Loop& loop) {
  for (llvm::Loop* each : loop.getLoopsInPreorder())
    if (!isRarelyRun(*each)) llvm::addStringMetadataToLoop(each, FallbackAttribute, 1);
  markRarelyRun(loop);
}

bool isFallback(const llvm::Loop& loop) {
  return llvm::getBooleanLoopAttribute(&loop, FallbackAttribute);
}

void remarkChange(const llvm::Loop& loop, StringRef text) {
  remark<llvm::OptimizationRemark>(loop, "", text);
}

void remarkVectorized(const llvm::Loop& loop, StringRef text) {
  remark<llvm::OptimizationRemark>(loop, Vectorizes, text);
}

void remarkObstacle(const llvm::Loop& loop, StringRef text) {
  remark<llvm::OptimizationRemarkMissed>(loop, "", text);
}

} // namespace glen::backend
