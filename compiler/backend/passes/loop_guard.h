// The guard before a cloned loop, and the reasoning about the loop's rounds that goes into it.
#pragma once

#include "backend/llvm.h"

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

namespace glen::backend {

struct LoopAnalyses {
  llvm::LoopInfo& loops;
  llvm::DominatorTree& dominators;
  llvm::ScalarEvolution& evolution;
};

/// A comparison that holds whenever control stays in the loop at some branch.
struct StayCondition {
  llvm::Value* value = nullptr;
  /// Control stays if `value` is this.
  bool staysIf = true;
};

/// Splits the condition of an exiting branch into parts that must all hold for control to stay.
SmallVector<StayCondition, 2> stayConditionsOf(const llvm::BranchInst& branch,
                                               const llvm::Loop& loop);

/// Builds, in the loop's preheader, the test that sends control to the slow copy unless everything
/// that the fast one assumes is true. All of its arithmetic is in 64 bits, on values that are shown
/// to fit 32, so none of it can overflow.
class LoopGuard {
public:
  /// `start + round * step`, as i64s.
  struct Line {
    llvm::Value* start = nullptr;
    llvm::Value* step = nullptr;
    /// The value that it stands for is right only while the line stays within `lowest..INT32_MAX`.
    int64_t lowest = INT32_MIN;
    /// If it is the sum of a line and an invariant, that line, which must stay in its own range.
    std::shared_ptr<const Line> addend;
  };

  LoopGuard(llvm::Loop& loop, llvm::BasicBlock& slowEntry, LoopAnalyses analyses);

  void require(llvm::Value* condition);
  /// Branches on what has been required so far, so that what is added next may rely on it.
  void commit();
  /// The branches that `commit` has made.
  ArrayRef<llvm::BranchInst*> branches() const { return branches_; }
  llvm::Instruction* end() const { return loop_.getLoopPreheader()->getTerminator(); }

  /// Whether `value` is a line, which can be asked without changing anything.
  bool isLine(llvm::Value* value) const { return isLine(evolution_.getSCEV(value)); }
  Line lineOf(llvm::Value* value);
  /// Finds a bound on the number of rounds, and says whether there is one.
  bool countRounds();
  /// Requires that the line stay within its range in every round that reaches `block`.
  void requireInRange(const Line& line, const llvm::BasicBlock* block);
  /// Whether `requireAlways` can take this condition.
  bool canProve(StayCondition condition) const;
  /// Requires that a comparison of two lines hold in every round that reaches it.
  void requireAlways(StayCondition condition, const llvm::BasicBlock* block);

private:
  /// No more than `lastRound` back edges are taken before the loop is left at `block`.
  struct CountedExit {
    const llvm::BasicBlock* block;
    llvm::Value* lastRound;
  };

  bool isLine(const llvm::SCEV* value) const;
  Line lineOf(const llvm::SCEV* value);
  const llvm::SCEV* movingAddendOf(const llvm::SCEV* value) const;
  bool comparesLines(StayCondition condition) const;
  std::optional<unsigned> movingAddressOf(StayCondition condition) const;
  void requireAlwaysOfAddress(StayCondition condition, unsigned side, llvm::Value* lastRound);
  llvm::Value* expand(const llvm::SCEV* invariant, int64_t limit);
  llvm::Value* valueAt(const Line& line, llvm::Value* round);
  void requireWithin(llvm::Value* value, int64_t lowest, int64_t highest);
  void requireInRangeUntil(const Line& line, llvm::Value* lastRound);
  llvm::Value* lastRoundAt(const llvm::BasicBlock* block);
  llvm::Value* countUntilFalse(StayCondition condition);
  llvm::CmpInst::Predicate orderOf(StayCondition condition) const;
  std::optional<int64_t> constantStep(llvm::Value* value) const;

  llvm::Loop& loop_;
  llvm::BasicBlock& slowEntry_;
  LoopAnalyses analyses_;
  llvm::ScalarEvolution& evolution_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> builder_;
  llvm::Value* required_ = nullptr;
  SmallVector<CountedExit, 2> exits_;
  SmallVector<llvm::BranchInst*, 2> branches_;
};

} // namespace glen::backend
