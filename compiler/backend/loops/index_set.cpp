#include "backend/loops/index_set.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

namespace glen::backend {
namespace {

using llvm::ICmpInst;
using llvm::Instruction;
using llvm::SCEV;
using llvm::Value;

/// A limit this close to where a loop starts or ends is a border.
constexpr int64_t WidestBorder = 16;

/// An `int` that moves by 1 or -1 in each iteration of the loop. Inner loops may move it too, so in
/// the first iteration it is anywhere in `least..=greatest`.
struct Term {
  /// In the value's own type, with the inner loops at their start.
  const llvm::SCEVAddRecExpr* recurrence;
  const SCEV* least;
  const SCEV* greatest;
  bool rises;
};

/// Whether knowing a test would simplify an iteration. One that only leaves a loop, or skips an
/// empty one, is for LLVM and `CloneLoops` to remove.
bool steersIteration(const Value& test, const llvm::LoopInfo& loops, unsigned depth = 0) {
  constexpr unsigned LongestCondition = 6;
  return llvm::any_of(test.users(), [&](const llvm::User* user) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(user);
    if (!branch)
      return !user->getType()->isIntegerTy(1) ||
             (depth < LongestCondition && steersIteration(*user, loops, depth + 1));
    const llvm::Loop* loop = loops.getLoopFor(branch->getParent());
    return loop && llvm::all_of(branch->successors(), [&](const llvm::BasicBlock* next) {
             const llvm::BasicBlock* after = next->getSingleSuccessor();
             bool entersLoop = after && loops.isLoopHeader(after) && after != loop->getHeader();
             return loop->contains(next) && !(entersLoop && next->size() == 1);
           });
  });
}

class IndexSetFinder {
public:
  IndexSetFinder(llvm::Loop& loop, const SCEV* lastIteration, Side side, LoopAnalyses analyses)
      : loop_(loop), loops_(analyses.loops), evolution_(analyses.evolution),
        lastIteration_(lastIteration), side_(side),
        wide_(llvm::Type::getInt64Ty(evolution_.getContext())) {
    set_.first = constant(0);
    set_.end = constant(INT32_MAX);
  }

  IndexSet run() {
    SmallVector<llvm::BasicBlock*> blocks = blocksInOrder(loop_, loops_);
    for (llvm::BasicBlock* block : blocks)
      for (Instruction& instruction : *block) visit(instruction);
    if (!set_.decisions.empty() && !loop_.isInnermost())
      for (llvm::BasicBlock* block : blocks)
        for (Instruction& instruction : *block) noteExactSum(instruction);
    return std::move(set_);
  }

private:
  void visit(Instruction& instruction) {
    if (instruction.use_empty()) return;
    if (auto* test = llvm::dyn_cast<ICmpInst>(&instruction)) {
      if (steersIteration(*test, loops_)) visitTest(*test);
    } else if (auto* clamp = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
      std::optional<bool> isLeft = decide(clamp->getPredicate(), clamp->getLHS(), clamp->getRHS());
      if (isLeft) record({clamp, *isLeft ? clamp->getLHS() : clamp->getRHS()});
    } else if (llvm::is_contained({Instruction::SRem, Instruction::URem},
                                  instruction.getOpcode())) {
      visitRemainder(instruction);
    }
  }

  void visitTest(ICmpInst& test) {
    using namespace llvm::PatternMatch;
    if (std::optional<bool> holds =
            decide(test.getPredicate(), test.getOperand(0), test.getOperand(1)))
      return record({&test, llvm::ConstantInt::getBool(test.getContext(), *holds)});
    if (match(&test, m_SpecificICmp(ICmpInst::ICMP_SLT, m_Value(), m_Zero())) ||
        match(&test, m_SpecificICmp(ICmpInst::ICMP_SGT, m_Value(), m_AllOnes())))
      visitSigns(test.getOperand(0));
  }

  /// LLVM turns `x < 0 or y < 0` into `(x | y) < 0`.
  void visitSigns(Value* signs) {
    auto* either = llvm::dyn_cast<Instruction>(signs);
    if (!either || either->getOpcode() != Instruction::Or || !either->hasOneUse() ||
        !loop_.contains(either))
      return;
    Value* zero = llvm::Constant::getNullValue(either->getType());
    SmallVector<Value*, 2> open;
    for (Value* operand : either->operands()) {
      visitSigns(operand);
      std::optional<Term> term = termOf(operand);
      if (term)
        requireAtLeast(*term, constant(0));
      else
        open.push_back(operand);
    }
    if (open.size() < 2) record({either, open.empty() ? zero : open.front()});
  }

  /// The neighbours on a ring, `(x + 1) % n` and `(x + n - 1) % n`, wrap only at its ends.
  void visitRemainder(Instruction& remainder) {
    Value* divisor = remainder.getOperand(1);
    std::optional<Term> term = termOf(remainder.getOperand(0));
    const SCEV* length = limitOf(divisor);
    if (!term || !length || llvm::isa<llvm::Constant>(divisor) ||
        term->recurrence->getStart()->isZero())
      return;
    bool isShifted = !llvm::isa<llvm::SCEVConstant>(term->recurrence->getStart());
    const SCEV* wideLength = evolution_.getSignExtendExpr(length, wide_);
    const SCEV* lowest = isShifted ? wideLength : constant(0);
    requireAtLeast(*term, lowest);
    requireBelow(*term, evolution_.getAddExpr(lowest, wideLength));
    set_.innerLimits.insert(length);
    record({&remainder, remainder.getOperand(0), isShifted ? divisor : nullptr});
  }

  /// Narrows the set until the comparison has one outcome in it.
  std::optional<bool> decide(ICmpInst::Predicate predicate, Value* left, Value* right) {
    if (!limitOf(right)) {
      std::swap(left, right);
      predicate = ICmpInst::getSwappedPredicate(predicate);
    }
    const SCEV* limit = limitOf(right);
    std::optional<Term> term = limit ? termOf(left) : std::nullopt;
    if (!term) return std::nullopt;
    bool isAtStart = isNear(limit, term->recurrence->getStart()) ||
                     (isNear(limit, evolution_.getZero(limit->getType())) && term->rises);
    bool isAtEnd =
        !isAtStart &&
        isNear(limit, term->recurrence->evaluateAtIteration(
                          evolution_.getTruncateOrZeroExtend(lastIteration_, limit->getType()),
                          evolution_));
    if (!isAtStart && !isAtEnd) {
      // One odd iteration in the middle is not worth two more loops.
      if (ICmpInst::isEquality(predicate) && !llvm::isa<llvm::SCEVAddExpr>(limit))
        return std::nullopt;
      set_.innerLimits.insert(limit);
    }
    bool isPast = isAtStart || (!isAtEnd && side_ == Side::After);
    bool isAbove = isPast == term->rises;

    bool isUnsigned = ICmpInst::isUnsigned(predicate);
    if (isUnsigned) requireAtLeast(*term, constant(0));
    const SCEV* bound = isUnsigned ? evolution_.getZeroExtendExpr(limit, wide_)
                                   : evolution_.getSignExtendExpr(limit, wide_);
    // The limit itself is on the side whose outcome it shares.
    bool outcome = ICmpInst::compare(llvm::APInt(8, isAbove ? 2 : 0), llvm::APInt(8, 1), predicate);
    bool includesLimit = ICmpInst::isTrueWhenEqual(predicate) == outcome;
    if (includesLimit != isAbove) bound = evolution_.getAddExpr(bound, constant(1));
    isAbove ? requireAtLeast(*term, bound) : requireBelow(*term, bound);
    return outcome;
  }

  /// An inner loop over `x - 1..x + 2` has a known count only if those cannot wrap.
  void noteExactSum(Instruction& instruction) {
    using namespace llvm::PatternMatch;
    const llvm::APInt* addend = nullptr;
    if (!match(&instruction, m_Add(m_Value(), m_APInt(addend))) || instruction.hasNoSignedWrap() ||
        addend->abs().ugt(WidestBorder))
      return;
    if (std::optional<Term> term = termOf(&instruction)) {
      requireExact(*term);
      set_.exactSums.push_back(&instruction);
    }
  }

  void record(Decision decision) {
    set_.decisions.push_back(decision);
    if (!decision.subtrahend) decided_[decision.instruction] = decision.value;
  }

  const SCEV* evolutionOf(Value* value) {
    while (Value* known = decided_.lookup(value)) value = known;
    return value->getType()->isIntegerTy(32) ? evolution_.getSCEV(value) : nullptr;
  }

  bool isInvariant(const SCEV* value) {
    return !llvm::isa<llvm::SCEVCouldNotCompute>(value) &&
           evolution_.isLoopInvariant(value, &loop_) && canExpandBefore(value, loop_, evolution_);
  }

  const SCEV* limitOf(Value* value) {
    const SCEV* limit = evolutionOf(value);
    return limit && isInvariant(limit) ? limit : nullptr;
  }

  std::optional<Term> termOf(Value* value) {
    const SCEV* below = constant(0);
    const SCEV* above = constant(0);
    const auto* recurrence = llvm::dyn_cast_or_null<llvm::SCEVAddRecExpr>(evolutionOf(value));
    while (recurrence && loop_.contains(recurrence->getLoop())) {
      const SCEV* step = recurrence->getStepRecurrence(evolution_);
      if (!step->isOne() && !step->isAllOnesValue()) break;
      if (recurrence->getLoop() == &loop_) {
        if (!isInvariant(recurrence->getStart())) break;
        const SCEV* start = evolution_.getSignExtendExpr(recurrence->getStart(), wide_);
        return Term{recurrence, evolution_.getMinusSCEV(start, below),
                    evolution_.getAddExpr(start, above), step->isOne()};
      }
      const SCEV* count = evolution_.getSymbolicMaxBackedgeTakenCount(recurrence->getLoop());
      if (!isInvariant(count) || evolution_.getUnsignedRangeMax(count).getActiveBits() > 32) break;
      const SCEV*& reach = step->isOne() ? above : below;
      reach = evolution_.getAddExpr(reach, evolution_.getNoopOrZeroExtend(count, wide_));
      recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(recurrence->getStart());
    }
    return std::nullopt;
  }

  bool isNear(const SCEV* a, const SCEV* b) {
    std::optional<llvm::APInt> gap = evolution_.computeConstantDifference(a, b);
    return gap && gap->abs().ule(WidestBorder);
  }

  void requireAtLeast(const Term& term, const SCEV* lowest) {
    requireExact(term);
    keepAtLeast(term, lowest);
  }

  void requireBelow(const Term& term, const SCEV* bound) {
    requireExact(term);
    keepBelow(term, bound);
  }

  /// Keeps a term so far within its type that it has not wrapped, and neither has a neighbour.
  void requireExact(const Term& term) {
    keepAtLeast(term, constant(INT32_MIN + WidestBorder));
    keepBelow(term, constant(INT32_MAX - WidestBorder));
  }

  void keepAtLeast(const Term& term, const SCEV* lowest) {
    const SCEV* room = evolution_.getMinusSCEV(term.least, lowest);
    term.rises ? startAt(evolution_.getNegativeSCEV(room))
               : endAt(evolution_.getAddExpr(room, constant(1)));
  }

  void keepBelow(const Term& term, const SCEV* bound) {
    const SCEV* room = evolution_.getMinusSCEV(bound, term.greatest);
    term.rises ? endAt(room) : startAt(evolution_.getMinusSCEV(constant(1), room));
  }

  void startAt(const SCEV* iteration) {
    if (!evolution_.isKnownNonPositive(iteration))
      set_.first = evolution_.getSMaxExpr(set_.first, iteration);
  }
  void endAt(const SCEV* iteration) { set_.end = evolution_.getSMinExpr(set_.end, iteration); }
  const SCEV* constant(int64_t value) {
    return evolution_.getConstant(wide_, value, /*isSigned=*/true);
  }

  llvm::Loop& loop_;
  llvm::LoopInfo& loops_;
  llvm::ScalarEvolution& evolution_;
  const SCEV* lastIteration_;
  Side side_;
  llvm::Type* wide_;
  IndexSet set_;
  DenseMap<Value*, Value*> decided_;
};

} // namespace

IndexSet findIndexSet(llvm::Loop& loop, const SCEV* lastIteration, Side side,
                      LoopAnalyses analyses) {
  return IndexSetFinder(loop, lastIteration, side, analyses).run();
}

} // namespace glen::backend
