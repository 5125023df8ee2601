// What the passes over loops have in common.
#pragma once

#include "backend/llvm.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace glen::backend {

struct LoopAnalyses {
  static LoopAnalyses of(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

  llvm::LoopInfo& loops;
  llvm::DominatorTree& dominators;
  llvm::ScalarEvolution& evolution;
};

/// Offers each of `loops` to `transform`, which says whether it changed the function. The analyses
/// are then computed anew. A plan must not outlast a change to another loop, since to expand that
/// one's count can add phis to this one.
llvm::PreservedAnalyses transformOneByOne(ArrayRef<llvm::Loop*> loops,
                                          llvm::FunctionAnalysisManager& analyses,
                                          llvm::function_ref<bool(llvm::Loop&)> transform);

/// In instructions, with those of its inner loops.
size_t sizeOf(const llvm::Loop& loop);
/// Each block comes after those that dominate it.
SmallVector<llvm::BasicBlock*> blocksInOrder(llvm::Loop& loop, const llvm::LoopInfo& loops);
/// Whether this is a load or a store that goes to the next element, up or down, in each iteration.
bool stepsByElement(llvm::Instruction& access, const llvm::Loop& loop,
                    llvm::ScalarEvolution& evolution);
/// Intrinsics do not count, and neither do traps, which are outside the loop.
bool hasCall(const llvm::Loop& loop);
/// Whether control that comes to `block` is sure to end the program.
bool leadsToTrap(const llvm::BasicBlock* block);
/// Whether a profile shows that the loop takes too little time to be worth more code.
bool isColdInProfile(const llvm::Loop& loop, llvm::FunctionAnalysisManager& analyses);

/// The width of the vector registers that a function may use.
unsigned vectorBitsOf(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

/// The recurrence of a phi of the loop's header, if it moves by a step that the loop does not
/// change.
const llvm::SCEVAddRecExpr* asCounter(llvm::PHINode& phi, const llvm::Loop& loop,
                                      llvm::ScalarEvolution& evolution);
/// Whether `expandBefore` can take this expression, which may be `SCEVCouldNotCompute`.
bool canExpandBefore(const llvm::SCEV* value, const llvm::Loop& loop,
                     llvm::ScalarEvolution& evolution);
/// Computes an expression at the end of the loop's preheader.
llvm::Value* expandBefore(const llvm::SCEV* value, const llvm::Loop& loop,
                          llvm::ScalarEvolution& evolution);

/// Copies a loop and gives it a preheader of its own, to which nothing branches yet. Both loops
/// leave to the same blocks. The old preheader is split, and its first half is `choice`, which the
/// caller makes branch. The dominator tree is out of date until the caller has recalculated it.
struct LoopCopy {
  LoopCopy(llvm::Loop& original, LoopAnalyses analyses, const llvm::Twine& suffix);

  /// What stands in the copy for a value. One from outside the loop stands for itself.
  llvm::Value* operator[](llvm::Value* value) const;

  llvm::BasicBlock* choice;
  llvm::BasicBlock* preheader;
  llvm::Loop* loop;

private:
  llvm::ValueToValueMapTy copies_;
};

/// Keeps later passes, ours too, from making a loop larger for the sake of speed.
void markRarelyRun(llvm::Loop& loop);
bool isRarelyRun(const llvm::Loop& loop);
/// The same for a loop that is rarely run only because it has a copy for other processors. The
/// report of checks takes it for that copy.
void markAsFallback(llvm::Loop& loop);
bool isFallback(const llvm::Loop& loop);

// Remarks, which tell `--explain-loops` of a loop. Each text follows the words "the loop".

inline constexpr const char* OurPasses = "glen";
inline constexpr const char* Vectorizes = "Vectorizes";

void remarkChange(const llvm::Loop& loop, StringRef text);
void remarkVectorized(const llvm::Loop& loop, StringRef text);
/// This text says why the loop is not vectorized.
void remarkObstacle(const llvm::Loop& loop, StringRef text);

} // namespace glen::backend
