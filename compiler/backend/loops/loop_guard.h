// The guard before a cloned loop, and the reasoning about the loop's iterations that goes into it.
#pragma once

#include "backend/loops/loop_tools.h"

#include "llvm/Analysis/InstSimplifyFolder.h"

namespace glen::backend {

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
///
/// For `foreach i in 0..n { a[from + i] }`, the index is the recurrence `from + iteration * 1`, and
/// the last iteration is `n - 1`. A recurrence is monotonic, so the guard tests its two ends:
/// `from >= 0 and from + n - 1 < a.len()`.
class LoopGuard {
public:
  /// An affine recurrence: `start + iteration * step`, where both are loop-invariant i64s.
  struct Recurrence {
    llvm::Value* start = nullptr;
    llvm::Value* step = nullptr;
    /// The value that it stands for is right only while the recurrence stays within
    /// `lowest..INT32_MAX`.
    int64_t lowest = INT32_MIN;
    /// If it is the sum of a recurrence and an invariant, that recurrence, which must stay in its
    /// own range.
    std::shared_ptr<const Recurrence> addend;
  };

  LoopGuard(llvm::Loop& loop, llvm::BasicBlock& slowEntry, LoopAnalyses analyses);

  void require(llvm::Value* condition);
  /// Branches on what has been required so far, so that what is added next may rely on it.
  void commit();
  /// The branches that `commit` has made.
  ArrayRef<llvm::BranchInst*> branches() const { return branches_; }
  llvm::Instruction* end() const { return loop_.getLoopPreheader()->getTerminator(); }

  /// Whether `value` is an affine recurrence, which can be asked without changing anything.
  bool isAffine(llvm::Value* value) const { return isAffine(evolution_.getSCEV(value)); }
  Recurrence recurrenceOf(llvm::Value* value);
  /// Finds a bound on the number of iterations, and says whether there is one.
  bool countIterations();
  /// Requires that the recurrence stay within its range in every iteration that reaches `block`.
  void requireInRange(const Recurrence& recurrence, const llvm::BasicBlock* block);
  /// Whether `requireAlways` can take this condition.
  bool canProve(StayCondition condition) const;
  /// Requires that a comparison of two recurrences hold in every iteration that reaches it.
  void requireAlways(StayCondition condition, const llvm::BasicBlock* block);

private:
  /// No more than `lastIteration` back edges are taken before the loop is left at `block`.
  struct CountedExit {
    const llvm::BasicBlock* block;
    llvm::Value* lastIteration;
  };

  bool isAffine(const llvm::SCEV* value) const;
  Recurrence recurrenceOf(const llvm::SCEV* value);
  const llvm::SCEV* movingAddendOf(const llvm::SCEV* value) const;
  bool comparesRecurrences(StayCondition condition) const;
  std::optional<unsigned> movingAddressOf(StayCondition condition) const;
  void requireAlwaysOfAddress(StayCondition condition, unsigned side, llvm::Value* lastIteration);
  llvm::Value* expand(const llvm::SCEV* invariant, int64_t limit);
  llvm::Value* valueAt(const Recurrence& recurrence, llvm::Value* iteration);
  void requireWithin(llvm::Value* value, int64_t lowest, int64_t highest);
  void requireInRangeUntil(const Recurrence& recurrence, llvm::Value* lastIteration);
  llvm::Value* lastIterationAt(const llvm::BasicBlock* block);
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
