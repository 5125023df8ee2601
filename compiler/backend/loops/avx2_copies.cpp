// A portable program may assume only 128-bit vectors. A loop that gains from wider ones is copied
// into a function that is compiled for AVX2, and a flag of the runtime's chooses between the two.
// The copy has the same operations, since nothing may be fused or reassociated.
#include "backend/loops/outer_plan.h"
#include "backend/loops/passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::Loop;

constexpr unsigned Avx2Bits = 256;
constexpr size_t LargestLoop = 600;
/// A shorter run of an innermost loop does not repay the call.
constexpr uint64_t FewestIterations = 24;

bool holdsVector(const llvm::Type* type) {
  return type->isVectorTy() || llvm::any_of(type->subtypes(), holdsVector);
}

bool touchesVector(const llvm::Instruction& instruction) {
  auto isVector = [](const llvm::Value* value) { return holdsVector(value->getType()); };
  return isVector(&instruction) || llvm::any_of(instruction.operand_values(), isVector);
}

/// The copy and the function that it called would expect a wide vector in different registers.
bool callsWithVector(const llvm::BasicBlock* block) {
  return llvm::any_of(*block, [](const llvm::Instruction& each) {
    return llvm::isa<llvm::CallBase>(each) && !llvm::isa<llvm::IntrinsicInst>(each) &&
           touchesVector(each);
  });
}

/// Whether the loop steps through an array element by element, or has wide vectors of its own.
bool usesVectors(Loop& loop, LoopAnalyses analyses) {
  bool isConsecutive = false;
  for (BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      const llvm::DataLayout& layout = instruction.getDataLayout();
      if (instruction.getType()->isVectorTy() &&
          layout.getTypeSizeInBits(instruction.getType()) >= Avx2Bits)
        return true;
      isConsecutive |= stepsByElement(instruction, loop, analyses.evolution);
    }
  }
  return isConsecutive && suitsLoopVectorizer(loop, analyses);
}

SmallVector<Loop*> findCandidates(llvm::Function& function,
                                  llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  SmallVector<Loop*> candidates;
  for (const OuterPlan& plan : planOuterLoops(function, analyses))
    candidates.push_back(&plan.outer());
  size_t outerCount = candidates.size();
  for (Loop* loop : found.loops.getLoopsInPreorder()) {
    auto holdsIt = [&](Loop* outer) { return outer->contains(loop); };
    unsigned most = found.evolution.getSmallConstantMaxTripCount(loop);
    if (loop->isInnermost() && loop->isLoopSimplifyForm() && !isRarelyRun(*loop) &&
        !hasCall(*loop) && (most == 0 || most >= FewestIterations) &&
        llvm::none_of(ArrayRef(candidates).take_front(outerCount), holdsIt) &&
        usesVectors(*loop, found) && !isColdInProfile(*loop, analyses))
      candidates.push_back(loop);
  }
  llvm::erase_if(candidates, [](Loop* loop) {
    return sizeOf(*loop) > LargestLoop || !loop->isSafeToClone() ||
           llvm::any_of(loop->blocks(), callsWithVector);
  });
  return candidates;
}

llvm::Value* chooseCopy(Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  auto* flag =
      loop.getHeader()->getModule()->getOrInsertGlobal("glen_has_avx2", builder.getInt8Ty());
  flag->setVisibility(llvm::GlobalValue::HiddenVisibility);
  llvm::Value* isChosen = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag));
  const llvm::SCEV* last = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  if (!loop.isInnermost() || !canExpandBefore(last, loop, evolution)) return isChosen;
  llvm::Value* count = builder.CreateZExtOrTrunc(
      builder.CreateFreeze(expandBefore(last, loop, evolution)), builder.getInt64Ty());
  return builder.CreateAnd(isChosen,
                           builder.CreateICmpUGE(count, builder.getInt64(FewestIterations - 1)));
}

/// Gives the blocks of the copy.
SmallVector<BasicBlock*> addCopy(Loop& loop, LoopAnalyses analyses) {
  llvm::formLCSSARecursively(loop, analyses.dominators, &analyses.loops, &analyses.evolution);
  llvm::Value* isChosen = chooseCopy(loop, analyses.evolution);
  remarkChange(loop, "has a copy for AVX2");
  LoopCopy copy(loop, analyses, ".avx2");
  llvm::ReplaceInstWithInst(
      copy.choice->getTerminator(),
      llvm::BranchInst::Create(copy.preheader, copy.choice->getSingleSuccessor(), isChosen));
  analyses.dominators.recalculate(*copy.choice->getParent());
  markAsFallback(loop);
  if (!loop.isInnermost()) markEarlyExitsAsTraps(*copy.loop);
  SmallVector<BasicBlock*> blocks{copy.preheader};
  llvm::append_range(blocks, copy.loop->blocks());
  // A result is stored where it is defined. That must be in an exit, since a store in the loop
  // would limit how many lanes it gets.
  llvm::formDedicatedExitBlocks(copy.loop, &analyses.dominators, &analyses.loops, nullptr,
                                /*PreserveLCSSA=*/true);
  SmallVector<BasicBlock*> exits;
  copy.loop->getUniqueExitBlocks(exits);
  blocks.append(exits);
  return blocks;
}

/// The extractor would move a slot's markers to the call, and so start its life anew after the
/// stores that come before the loop. Without any, the slot lasts for the whole function.
void dropLifetimes(ArrayRef<BasicBlock*> blocks) {
  llvm::SmallSetVector<llvm::AllocaInst*, 4> slots;
  for (BasicBlock* block : blocks)
    for (llvm::Instruction& instruction : *block)
      if (instruction.isLifetimeStartOrEnd() &&
          llvm::isa<llvm::AllocaInst>(instruction.getOperand(0)))
        slots.insert(llvm::cast<llvm::AllocaInst>(instruction.getOperand(0)));
  for (llvm::AllocaInst* slot : slots) {
    for (llvm::User* user : llvm::make_early_inc_range(slot->users()))
      if (auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) marker->eraseFromParent();
  }
}

void outline(ArrayRef<BasicBlock*> blocks) {
  dropLifetimes(blocks);
  // The two functions would pass wide vectors in different registers.
  bool takesVectors =
      llvm::any_of(blocks, [](BasicBlock* block) { return llvm::any_of(*block, touchesVector); });
  llvm::CodeExtractorAnalysisCache cache(*blocks.front()->getParent());
  llvm::Function* wide =
      llvm::CodeExtractor(blocks, nullptr, /*AggregateArgs=*/takesVectors, nullptr, nullptr,
                          nullptr, false, false, nullptr, "avx2")
          .extractCodeRegion(cache);
  if (!wide) return;
  wide->addFnAttr("target-cpu", "x86-64-v3");
  wide->addFnAttr(llvm::Attribute::NoInline);
}

} // namespace

llvm::PreservedAnalyses CopyLoopsForAvx2::run(llvm::Module& module,
                                              llvm::ModuleAnalysisManager& analyses) {
  auto& ofFunctions =
      analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    if (function->isDeclaration() || function->hasOptNone() ||
        vectorBitsOf(*function, ofFunctions) >= Avx2Bits ||
        ofFunctions.getResult<llvm::LoopAnalysis>(*function).empty())
      continue;
    SmallVector<SmallVector<BasicBlock*>> copies;
    for (Loop* loop : findCandidates(*function, ofFunctions))
      copies.push_back(addCopy(*loop, LoopAnalyses::of(*function, ofFunctions)));
    if (copies.empty()) continue;
    ofFunctions.invalidate(*function, llvm::PreservedAnalyses::none());
    llvm::for_each(copies, outline);
  }
  llvm::PreservedAnalyses preserved;
  preserved.preserve<llvm::FunctionAnalysisManagerModuleProxy>();
  preserved.preserveSet<llvm::AllAnalysesOn<llvm::Function>>();
  return preserved;
}

} // namespace glen::backend
