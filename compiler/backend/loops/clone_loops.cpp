// Loop cloning. The original loop becomes the fast copy, one assumption at a time: each is added to
// the guard, and then the check that it covers is removed. To the loop around it, that guard is in
// turn a check, so it moves outwards while it can.
#include "backend/alias_tags.h"
#include "backend/loops/loop_guard.h"
#include "backend/loops/loop_spine.h"
#include "backend/loops/passes.h"
#include "backend/passes/checks.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace glen::backend {
namespace {

using llvm::BasicBlock;
using llvm::BranchInst;
using llvm::Instruction;

/// The most instructions that a loop may have, since cloning doubles them.
constexpr size_t LargestLoop = 600;

/// In a nest, an index reaches an address through the counter of an inner loop.
constexpr unsigned LongestWayToAddress = 2;

/// Whether `value` is used in an address, after at most `steps` sums and phis.
bool feedsAddress(const llvm::Value& value, unsigned steps) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    bool passesOn = llvm::isa<llvm::PHINode, llvm::AddOperator>(user);
    return llvm::isa<llvm::GetElementPtrInst>(user) ||
           (steps > 0 && passesOn && feedsAddress(*user, steps - 1));
  });
}

SmallVector<const BasicBlock*, 2> takenSuccessorsOf(const BasicBlock& block) {
  const auto* branch = llvm::dyn_cast<BranchInst>(block.getTerminator());
  if (branch && branch->isConditional())
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(branch->getCondition()))
      return {branch->getSuccessor(known->isOne() ? 0 : 1)};
  return SmallVector<const BasicBlock*, 2>(llvm::successors(&block));
}

class LoopCloner {
public:
  LoopCloner(llvm::Loop& loop, LoopAnalyses analyses, llvm::AAResults& aliases,
             SureGuards& sureGuards)
      : loop_(loop), analyses_(analyses), aliases_(aliases), sureGuards_(sureGuards) {}

  bool run() {
    if (!survey()) return false;
    if (loop_.isInnermost() ? !hasRemovableCheck() : !hasRemovableGuard())
      return hoistWithoutGuard();
    isSure_ = hasOneOrdinaryExit(loop_);
    LoopGuard guard(loop_, addSlowCopy(), analyses_);
    // What one step removes may let the other go further.
    bool removedMovingChecks = false;
    for (bool isChanged = true; isChanged; removedMovingChecks |= isChanged) {
      hoistInvariants(guard);
      isChanged = removeMovingChecks(guard);
    }
    if (removedMovingChecks) widenIndices(guard);
    guard.commit();
    remarkChange(loop_, "has a copy with fewer checks");
    if (isSure_) sureGuards_.insert_range(guard.branches());
    analyses_.evolution.forgetTopmostLoop(&loop_);
    return true;
  }

private:
  /// The branch that ends `block`, if it is a check that is still there.
  BranchInst* checkAt(BasicBlock* block) const {
    auto* branch = llvm::dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || !branch->isConditional() || llvm::isa<llvm::Constant>(branch->getCondition()))
      return nullptr;
    auto isTrap = [&](BasicBlock* successor) {
      return !loop_.contains(successor) && failedCheckAt(*successor);
    };
    return sureGuards_.contains(branch) || llvm::any_of(branch->successors(), isTrap) ? branch
                                                                                      : nullptr;
  }

  /// Says whether the loop has checks, and is one that can be worked on.
  bool survey() {
    if (!loop_.isLoopSimplifyForm() || !loop_.isSafeToClone()) return false;
    if (sizeOf(loop_) > LargestLoop) return false;
    blocks_ = blocksInOrder(loop_, analyses_.loops);
    for (BasicBlock* block : blocks_)
      for (Instruction& instruction : *block)
        if (instruction.mayWriteToMemory()) writes_.push_back(&instruction);
    // A nest whose guard failed would be slow throughout, so it assumes only what a trap would
    // break.
    if (!loop_.isInnermost()) {
      if (!hasOneOrdinaryExit(loop_)) return false;
      blocks_ = findSpine(loop_, analyses_.loops, sureGuards_);
    }
    return llvm::any_of(blocks_, [&](BasicBlock* block) { return checkAt(block); });
  }

  bool hasRemovableCheck() {
    return llvm::any_of(blocks_, [&](BasicBlock* block) {
      BranchInst* check = checkAt(block);
      return check && llvm::any_of(stayConditionsOf(*check, loop_), [&](StayCondition part) {
               return dependenceOf(part.value) != Dependence::Data;
             });
    });
  }

  /// Whether the whole guard of some inner loop could go.
  bool hasRemovableGuard() {
    auto isRemovable = [&](StayCondition part) {
      if (dependenceOf(part.value) == Dependence::Nothing) return true;
      auto* compare = llvm::dyn_cast<llvm::ICmpInst>(part.value);
      return compare && llvm::all_of(compare->operands(), [&](llvm::Value* side) {
               return movesEvenly(analyses_.evolution.getSCEV(side));
             });
    };
    auto guards = llvm::make_filter_range(
        llvm::map_range(blocks_, [&](BasicBlock* block) { return checkAt(block); }),
        [&](BranchInst* check) { return sureGuards_.contains(check); });
    return !guards.empty() && llvm::all_of(guards, [&](BranchInst* guard) {
      return llvm::all_of(stayConditionsOf(*guard, loop_), isRemovable);
    });
  }

  /// Whether a value will be an affine recurrence once its loop-invariant parts have left the loop.
  bool movesEvenly(const llvm::SCEV* value) {
    return !llvm::SCEVExprContains(value, [&](const llvm::SCEV* part) {
      if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part))
        return dependenceOf(unknown->getValue()) != Dependence::Nothing;
      bool keepsLine = llvm::isa<llvm::SCEVAddExpr, llvm::SCEVAddRecExpr, llvm::SCEVCastExpr>(part);
      return !keepsLine && analyses_.evolution.containsAddRecurrence(part) &&
             !analyses_.evolution.isLoopInvariant(part, &loop_);
    });
  }

  /// What a value changes with from iteration to iteration.
  enum class Dependence : uint8_t { Nothing, Counter, Data };

  Dependence dependenceOf(llvm::Value* value) {
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction)) return Dependence::Nothing;
    if (auto known = dependences_.find(instruction); known != dependences_.end())
      return known->second;
    Dependence dependence = Dependence::Nothing;
    auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
      bool isCounter =
          phi->getType()->isIntegerTy() &&
          analyses_.evolution.hasComputableLoopEvolution(analyses_.evolution.getSCEV(phi), &loop_);
      dependence = isCounter ? Dependence::Counter : Dependence::Data;
    } else if (load) {
      bool isSteady =
          dependenceOf(load->getPointerOperand()) == Dependence::Nothing && isNeverWritten(*load);
      dependence = isSteady ? Dependence::Nothing : Dependence::Data;
    } else if (!llvm::isSafeToSpeculativelyExecute(instruction) ||
               instruction->mayReadFromMemory()) {
      dependence = Dependence::Data;
    } else {
      for (llvm::Value* operand : instruction->operands())
        dependence = std::max(dependence, dependenceOf(operand));
    }
    return dependences_[instruction] = dependence;
  }

  bool isNeverWritten(llvm::LoadInst& load) {
    llvm::MemoryLocation location = llvm::MemoryLocation::get(&load);
    return load.isSimple() && llvm::none_of(writes_, [&](Instruction* write) {
             return llvm::isModSet(aliases_.getModRefInfo(write, location));
           });
  }

  /// Copies the loop, and gives the copy's preheader. For now nothing goes there.
  BasicBlock& addSlowCopy() {
    LoopCopy slow(loop_, analyses_, ".slow");
    llvm::ReplaceInstWithInst(
        slow.choice->getTerminator(),
        BranchInst::Create(slow.choice->getSingleSuccessor(), slow.preheader,
                           llvm::ConstantInt::getTrue(slow.choice->getContext())));
    analyses_.dominators.recalculate(*slow.choice->getParent());
    markRarelyRun(*slow.loop);
    // The slow copy of a nest needs no fast copies inside it.
    for (BasicBlock* block : slow.loop->blocks()) {
      if (!block->getTerminator()->getMetadata(LoopGuardMetadata)) continue;
      llvm::cast<BranchInst>(block->getTerminator())
          ->setCondition(llvm::ConstantInt::getFalse(block->getContext()));
    }
    return *slow.preheader;
  }

  /// Moves what never changes to the preheader, and says whether any load was among that.
  bool hoistFrom(BasicBlock* block, llvm::function_ref<void()> beforeLoad) {
    bool movedLoad = false;
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      if (instruction.isTerminator() || !loop_.hasLoopInvariantOperands(&instruction) ||
          dependenceOf(&instruction) != Dependence::Nothing)
        continue;
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        if (!isSafeInGuard(*load)) continue;
        beforeLoad();
        movedLoad = true;
      }
      instruction.dropUBImplyingAttrsAndMetadata({llvm::LLVMContext::MD_tbaa});
      instruction.moveBefore(loop_.getLoopPreheader()->getTerminator()->getIterator());
    }
    analyses_.evolution.forgetBlockAndLoopDispositions();
    return movedLoad;
  }

  /// Checks that must stay keep LLVM from moving the loads after them, although those are safe.
  bool hoistWithoutGuard() {
    bool isChanged = false;
    for (BasicBlock* block : blocks_) isChanged |= hoistFrom(block, [] {});
    analyses_.evolution.forgetLoop(&loop_);
    return isChanged;
  }

  /// Moves what never changes into the guard, each check before the loads that it protects.
  void hoistInvariants(LoopGuard& guard) {
    for (BasicBlock* block : blocks_) {
      hoistFrom(block, [&] { guard.commit(); });
      removeChecksIn(block, [&](StayCondition part) {
        if (!loop_.isLoopInvariant(part.value)) return false;
        guard.require(part.staysIf ? part.value
                                   : llvm::IRBuilder<>(guard.end()).CreateNot(part.value));
        return true;
      });
    }
    analyses_.evolution.forgetLoop(&loop_);
  }

  /// Any test may be what makes a pointer valid: a type, a tag, a generation or a `lock`. So a load
  /// moves only if LLVM knows that it is safe anywhere, or the first iteration is sure to make it.
  bool isSafeInGuard(llvm::LoadInst& load) {
    return llvm::isSafeToSpeculativelyExecute(&load, loop_.getLoopPreheader()->getTerminator(),
                                              nullptr, &analyses_.dominators) ||
           isSureToRun(load);
  }

  /// Whether every path from the header comes to `load` before it leaves the loop or starts another
  /// iteration. The checks that the guard has taken over are constant by now, and so are passed.
  bool isSureToRun(const llvm::LoadInst& load) const {
    // A call that may not return tests nothing for a safe load, whose own tests are all in its
    // function; see `ForgetReturnedArguments`. But it may assert that a raw pointer is valid.
    bool isTyped = isTypedTag(load.getMetadata(llvm::LLVMContext::MD_tbaa));
    llvm::SmallSetVector<const BasicBlock*, 8> before;
    before.insert(loop_.getHeader());
    for (size_t next = 0; next < before.size(); ++next) {
      const BasicBlock* block = before[next];
      bool hasLoad = block == load.getParent();
      if (!isTyped && !llvm::isGuaranteedToTransferExecutionToSuccessor(
                          block->begin(), hasLoad ? load.getIterator() : block->end()))
        return false;
      if (hasLoad) continue;
      for (const BasicBlock* successor : takenSuccessorsOf(*block)) {
        if (successor == loop_.getHeader() || analyses_.loops.getLoopFor(successor) != &loop_)
          return false;
        before.insert(successor);
      }
    }
    return before.contains(load.getParent());
  }

  /// Removes the parts of the block's check that `guardAgainst` takes on, and says whether any
  /// went.
  bool removeChecksIn(BasicBlock* block, llvm::function_ref<bool(StayCondition)> guardAgainst) {
    BranchInst* check = checkAt(block);
    if (!check) return false;
    SmallVector<StayCondition, 2> parts = stayConditionsOf(*check, loop_);
    size_t count = parts.size();
    llvm::erase_if(parts, guardAgainst);
    if (parts.size() == count) return false;
    isSure_ &= !loop_.isInnermost() || analyses_.dominators.dominates(block, loop_.getLoopLatch());
    llvm::IRBuilder<> builder(check);
    llvm::Value* stays = builder.getTrue();
    for (StayCondition part : parts) {
      llvm::Value* holds = part.staysIf ? part.value : builder.CreateNot(part.value);
      stays = llvm::isa<llvm::Constant>(stays) ? holds : builder.CreateLogicalAnd(stays, holds);
    }
    check->setCondition(loop_.contains(check->getSuccessor(0)) ? stays : builder.CreateNot(stays));
    return true;
  }

  bool removeMovingChecks(LoopGuard& guard) {
    bool isChanged = false;
    for (BasicBlock* block : blocks_) {
      isChanged |= removeChecksIn(block, [&](StayCondition part) {
        if (!guard.canProve(part) || !guard.countIterations()) return false;
        guard.requireAlways(part, block);
        return true;
      });
    }
    return isChanged;
  }

  /// LLVM widens a counter that it knows not to wrap, but not what is computed from a wide one.
  bool staysNarrow(Instruction& extension) {
    const llvm::SCEV* value = analyses_.evolution.getSCEV(&extension);
    if (analyses_.evolution.isLoopInvariant(value, &loop_)) return false;
    return llvm::isa<llvm::SCEVCastExpr>(value) ||
           (loop_.isInnermost() && llvm::isa<llvm::SCEVAddRecExpr>(value) &&
            !llvm::isa<llvm::PHINode>(extension.getOperand(0)));
  }

  /// A 32-bit index that is known not to wrap can be counted in 64 bits, as the vectorizer needs.
  void widenIndices(LoopGuard& guard) {
    SmallVector<Instruction*> extensions;
    for (BasicBlock* block : blocks_) {
      for (Instruction& instruction : *block) {
        bool isIndex = llvm::isa<llvm::ZExtInst, llvm::SExtInst>(instruction) &&
                       feedsAddress(instruction, loop_.isInnermost() ? 0 : LongestWayToAddress);
        if (isIndex && guard.isAffine(&instruction) && staysNarrow(instruction))
          extensions.push_back(&instruction);
      }
    }
    for (Instruction* extension : extensions) {
      LoopGuard::Recurrence recurrence = guard.recurrenceOf(extension);
      guard.requireInRange(recurrence, extension->getParent());
      llvm::IRBuilder<> builder(loop_.getHeader(), loop_.getHeader()->begin());
      llvm::PHINode* wide = builder.CreatePHI(extension->getType(), 2, "wide");
      builder.SetInsertPoint(loop_.getLoopLatch()->getTerminator());
      wide->addIncoming(recurrence.start, loop_.getLoopPreheader());
      wide->addIncoming(builder.CreateNSWAdd(wide, recurrence.step), loop_.getLoopLatch());
      extension->replaceAllUsesWith(wide);
    }
  }

  llvm::Loop& loop_;
  LoopAnalyses analyses_;
  llvm::AAResults& aliases_;
  SureGuards& sureGuards_;
  /// Whether all that the guard assumes so far is what every iteration needs.
  bool isSure_ = false;
  /// Those that are worked on. Each comes after those that dominate it.
  SmallVector<BasicBlock*> blocks_;
  SmallVector<Instruction*> writes_;
  DenseMap<Instruction*, Dependence> dependences_;
};

} // namespace

llvm::PreservedAnalyses CloneLoops::run(llvm::Function& function,
                                        llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  llvm::AAResults& aliases = analyses.getResult<llvm::AAManager>(function);
  bool isChanged = false;
  SureGuards sureGuards;
  SmallVector<llvm::Loop*, 4> outerFirst = found.loops.getLoopsInPreorder();
  llvm::erase_if(outerFirst, [&](llvm::Loop* loop) { return isColdInProfile(*loop, analyses); });
  for (llvm::Loop* loop : llvm::reverse(outerFirst)) {
    if (isRarelyRun(*loop) || (!loop->isInnermost() && sureGuards.empty())) continue;
    llvm::formLCSSARecursively(*loop, found.dominators, &found.loops, &found.evolution);
    isChanged |= LoopCloner(*loop, found, aliases, sureGuards).run();
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
