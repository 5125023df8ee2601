#include "backend/loops/loop_guard.h"

#include "backend/passes/checks.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace glen::backend {
namespace {

using llvm::ICmpInst;
using llvm::SCEV;

/// A step times a count of iterations, which is below 2^33, stays below 2^63.
constexpr int64_t LargestStep = int64_t{1} << 29;

ICmpInst::Predicate predicateOf(StayCondition condition) {
  auto* compare = llvm::cast<ICmpInst>(condition.value);
  return condition.staysIf ? compare->getPredicate() : compare->getInversePredicate();
}

llvm::Value* operandOf(StayCondition condition, unsigned index) {
  return llvm::cast<ICmpInst>(condition.value)->getOperand(index);
}

} // namespace

SmallVector<StayCondition, 2> stayConditionsOf(const llvm::BranchInst& branch,
                                               const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  SmallVector<StayCondition, 2> parts;
  SmallVector<StayCondition> pending{
      {branch.getCondition(), loop.contains(branch.getSuccessor(0))}};
  // Conditions share their parts, so the tree may be exponentially larger than the code.
  llvm::SmallDenseSet<std::pair<llvm::Value*, unsigned>, 8> seen;
  while (!pending.empty()) {
    auto [value, staysIf] = pending.pop_back_val();
    if (!seen.insert({value, staysIf ? 1 : 0}).second) continue;
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (match(value, m_Not(m_Value(left))))
      pending.push_back({left, !staysIf});
    else if (match(value, m_Freeze(m_Value(left))))
      pending.push_back({left, staysIf});
    else if (staysIf ? match(value, m_LogicalAnd(m_Value(left), m_Value(right)))
                     : match(value, m_LogicalOr(m_Value(left), m_Value(right))))
      pending.append({{right, staysIf}, {left, staysIf}});
    else
      parts.push_back({value, staysIf});
  }
  return parts;
}

LoopGuard::LoopGuard(llvm::Loop& loop, llvm::BasicBlock& slowEntry, LoopAnalyses analyses)
    : loop_(loop), slowEntry_(slowEntry), analyses_(analyses), evolution_(analyses.evolution),
      builder_(slowEntry.getContext(), llvm::InstSimplifyFolder(slowEntry.getDataLayout())) {
  builder_.SetInsertPoint(end());
}

/// The guard may compute what the loop never would, so a condition could be poison.
void LoopGuard::require(llvm::Value* condition) {
  if (!llvm::isa<llvm::ConstantInt>(condition)) condition = builder_.CreateFreeze(condition);
  required_ = required_ ? builder_.CreateAnd(required_, condition) : condition;
}

void LoopGuard::commit() {
  if (!required_) return;
  llvm::BasicBlock* test = loop_.getLoopPreheader();
  llvm::BasicBlock* passed =
      llvm::SplitBlock(test, end(), &analyses_.dominators, &analyses_.loops, nullptr, "guarded");
  auto* branch = llvm::BranchInst::Create(passed, &slowEntry_, std::exchange(required_, nullptr));
  branch->setMetadata(LoopGuardMetadata, llvm::MDNode::get(test->getContext(), {}));
  branch->setMetadata(llvm::LLVMContext::MD_prof,
                      llvm::MDBuilder(test->getContext()).createLikelyBranchWeights());
  llvm::ReplaceInstWithInst(test->getTerminator(), branch);
  branches_.push_back(branch);
  builder_.SetInsertPoint(end());
}

/// The one operand of a 64-bit sum that is not invariant, if `value` is such a sum.
const SCEV* LoopGuard::movingAddendOf(const SCEV* value) const {
  if (!llvm::isa<llvm::SCEVAddExpr>(value) || !value->getType()->isIntegerTy(64)) return nullptr;
  auto moving = llvm::filter_to_vector(value->operands(), [&](const SCEV* part) {
    return !evolution_.isLoopInvariant(part, &loop_);
  });
  return moving.size() == 1 ? moving.front() : nullptr;
}

bool LoopGuard::isAffine(const SCEV* value) const {
  if (!value->getType()->isIntegerTy(32) && !value->getType()->isIntegerTy(64)) return false;
  if (evolution_.isLoopInvariant(value, &loop_))
    return llvm::SCEVExpander(evolution_, "guard").isSafeToExpandAt(value, end());
  if (llvm::isa<llvm::SCEVZeroExtendExpr, llvm::SCEVSignExtendExpr>(value))
    return isAffine(llvm::cast<llvm::SCEVCastExpr>(value)->getOperand());
  if (movingAddendOf(value))
    return llvm::all_of(value->operands(), [&](const SCEV* part) { return isAffine(part); });
  const auto* recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
  return recurrence && recurrence->getLoop() == &loop_ && recurrence->isAffine() &&
         isAffine(recurrence->getStart()) && isAffine(recurrence->getStepRecurrence(evolution_));
}

LoopGuard::Recurrence LoopGuard::recurrenceOf(llvm::Value* value) {
  return recurrenceOf(evolution_.getSCEV(value));
}

LoopGuard::Recurrence LoopGuard::recurrenceOf(const SCEV* value) {
  if (evolution_.isLoopInvariant(value, &loop_))
    return {expand(value, INT32_MAX), builder_.getInt64(0)};
  if (const auto* recurrence = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value))
    return {expand(recurrence->getStart(), INT32_MAX),
            expand(recurrence->getStepRecurrence(evolution_), LargestStep)};
  if (const SCEV* moving = movingAddendOf(value)) {
    auto addend = std::make_shared<const Recurrence>(recurrenceOf(moving));
    llvm::Value* start = builder_.CreateAdd(
        addend->start, expand(evolution_.getMinusSCEV(value, moving), INT32_MAX));
    requireWithin(start, INT32_MIN, INT32_MAX);
    return {.start = start, .step = addend->step, .addend = addend};
  }
  Recurrence recurrence = recurrenceOf(llvm::cast<llvm::SCEVCastExpr>(value)->getOperand());
  if (llvm::isa<llvm::SCEVZeroExtendExpr>(value)) recurrence.lowest = 0;
  return recurrence;
}

/// Gives an invariant as an i64, and requires that its magnitude be within `limit`.
llvm::Value* LoopGuard::expand(const SCEV* invariant, int64_t limit) {
  llvm::Value* value = llvm::SCEVExpander(evolution_, "guard")
                           .expandCodeFor(invariant, nullptr, end()->getIterator());
  value = builder_.CreateSExt(value, builder_.getInt64Ty());
  llvm::ConstantRange range = evolution_.getSignedRange(invariant);
  if (range.getSignedMin().getSExtValue() < -limit - 1 ||
      range.getSignedMax().getSExtValue() > limit)
    requireWithin(value, -limit - 1, limit);
  return value;
}

llvm::Value* LoopGuard::valueAt(const Recurrence& recurrence, llvm::Value* iteration) {
  return builder_.CreateAdd(recurrence.start, builder_.CreateMul(iteration, recurrence.step));
}

void LoopGuard::requireWithin(llvm::Value* value, int64_t lowest, int64_t highest) {
  require(builder_.CreateICmpSGE(value, builder_.getInt64(lowest)));
  require(builder_.CreateICmpSLE(value, builder_.getInt64(highest)));
}

/// A recurrence that is in range at both ends is in range between them.
void LoopGuard::requireInRangeUntil(const Recurrence& recurrence, llvm::Value* lastIteration) {
  if (recurrence.addend) requireInRangeUntil(*recurrence.addend, lastIteration);
  if (recurrence.lowest > INT32_MIN)
    require(builder_.CreateICmpSGE(recurrence.start, builder_.getInt64(recurrence.lowest)));
  auto* step = llvm::dyn_cast<llvm::ConstantInt>(recurrence.step);
  llvm::Value* last = valueAt(recurrence, lastIteration);
  if (!step || step->isNegative())
    require(builder_.CreateICmpSGE(last, builder_.getInt64(recurrence.lowest)));
  if (!step || step->getSExtValue() > 0)
    require(builder_.CreateICmpSLE(last, builder_.getInt64(INT32_MAX)));
}

void LoopGuard::requireInRange(const Recurrence& recurrence, const llvm::BasicBlock* block) {
  requireInRangeUntil(recurrence, lastIterationAt(block));
}

std::optional<int64_t> LoopGuard::constantStep(llvm::Value* value) const {
  const SCEV* evolution = evolution_.getSCEV(value);
  if (evolution_.isLoopInvariant(evolution, &loop_)) return 0;
  if (const SCEV* moving = movingAddendOf(evolution)) evolution = moving;
  if (const auto* cast = llvm::dyn_cast<llvm::SCEVCastExpr>(evolution))
    evolution = cast->getOperand();
  const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(
      llvm::cast<llvm::SCEVAddRecExpr>(evolution)->getStepRecurrence(evolution_));
  return step ? std::optional(step->getAPInt().getSExtValue()) : std::nullopt;
}

/// The staleness check of a view compares the address of its end with that of its array's end.
/// Gives which operand is such an end that moves by a constant step, if one is.
std::optional<unsigned> LoopGuard::movingAddressOf(StayCondition condition) const {
  auto* compare = llvm::dyn_cast<ICmpInst>(condition.value);
  if (!compare || !compare->isUnsigned() || !compare->getOperand(0)->getType()->isPointerTy())
    return std::nullopt;
  for (unsigned side : {0U, 1U}) {
    const auto* moving =
        llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(compare->getOperand(side)));
    bool isAffine =
        moving && moving->getLoop() == &loop_ &&
        llvm::isa<llvm::SCEVConstant>(moving->getStepRecurrence(evolution_)) &&
        llvm::SCEVExpander(evolution_, "guard").isSafeToExpandAt(moving->getStart(), end());
    if (isAffine && loop_.isLoopInvariant(compare->getOperand(1 - side))) return side;
  }
  return std::nullopt;
}

/// Addresses are below 2^48, so moving one by a count that is shown to fit 32 bits cannot wrap.
void LoopGuard::requireAlwaysOfAddress(StayCondition condition, unsigned side,
                                       llvm::Value* lastIteration) {
  const auto* moving =
      llvm::cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(operandOf(condition, side)));
  llvm::Value* first = llvm::SCEVExpander(evolution_, "guard")
                           .expandCodeFor(moving->getStart(), nullptr, end()->getIterator());
  Recurrence offset{builder_.getInt64(0),
                    expand(moving->getStepRecurrence(evolution_), LargestStep)};
  requireInRangeUntil(offset, lastIteration);
  ICmpInst::Predicate predicate =
      side == 0 ? predicateOf(condition) : ICmpInst::getSwappedPredicate(predicateOf(condition));
  for (llvm::Value* address : {first, builder_.CreatePtrAdd(first, valueAt(offset, lastIteration))})
    require(builder_.CreateICmp(predicate, address, operandOf(condition, 1 - side)));
}

bool LoopGuard::canProve(StayCondition condition) const {
  return comparesRecurrences(condition) || movingAddressOf(condition);
}

bool LoopGuard::comparesRecurrences(StayCondition condition) const {
  if (!llvm::isa<ICmpInst>(condition.value) || !isAffine(operandOf(condition, 0)) ||
      !isAffine(operandOf(condition, 1)))
    return false;
  if (!ICmpInst::isEquality(predicateOf(condition))) return true;
  // To differ always, one recurrence must stay on its side of the other, and we must know which
  // side.
  std::optional<int64_t> left = constantStep(operandOf(condition, 0));
  std::optional<int64_t> right = constantStep(operandOf(condition, 1));
  return predicateOf(condition) == ICmpInst::ICMP_NE && left && right && *left != *right;
}

namespace {

/// A condition as `below < above` or `below <= above`, on integers that do not wrap.
struct Ordering {
  LoopGuard::Recurrence below;
  LoopGuard::Recurrence above;
  bool isStrict = true;
};

Ordering orderingOf(ICmpInst::Predicate predicate, LoopGuard::Recurrence left,
                    LoopGuard::Recurrence right) {
  // Signed and unsigned order agree on what is not negative.
  if (ICmpInst::isUnsigned(predicate)) left.lowest = right.lowest = 0;
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) std::swap(left, right);
  return {left, right, ICmpInst::isStrictPredicate(predicate)};
}

} // namespace

/// `!=` becomes the strict order in which the two sides approach each other.
ICmpInst::Predicate LoopGuard::orderOf(StayCondition condition) const {
  if (predicateOf(condition) != ICmpInst::ICMP_NE) return predicateOf(condition);
  return *constantStep(operandOf(condition, 0)) > *constantStep(operandOf(condition, 1))
             ? ICmpInst::ICMP_SLT
             : ICmpInst::ICMP_SGT;
}

void LoopGuard::requireAlways(StayCondition condition, const llvm::BasicBlock* block) {
  if (std::optional<unsigned> side = movingAddressOf(condition))
    return requireAlwaysOfAddress(condition, *side, lastIterationAt(block));
  Ordering ordering = orderingOf(orderOf(condition), recurrenceOf(operandOf(condition, 0)),
                                 recurrenceOf(operandOf(condition, 1)));
  llvm::Value* lastIteration = lastIterationAt(block);
  requireInRangeUntil(ordering.below, lastIteration);
  requireInRangeUntil(ordering.above, lastIteration);
  auto* gain = llvm::dyn_cast<llvm::ConstantInt>(
      builder_.CreateSub(ordering.below.step, ordering.above.step));
  auto requireAt = [&](llvm::Value* iteration) {
    require(builder_.CreateICmp(ordering.isStrict ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_SLE,
                                valueAt(ordering.below, iteration),
                                valueAt(ordering.above, iteration)));
  };
  if (!gain || gain->isNegative()) requireAt(builder_.getInt64(0));
  if (!gain || !gain->isNegative()) requireAt(lastIteration);
}

/// The first iteration in which the condition is false, or null if its sides do not approach each
/// other.
llvm::Value* LoopGuard::countUntilFalse(StayCondition condition) {
  if (!comparesRecurrences(condition)) return nullptr;
  ICmpInst::Predicate predicate = orderOf(condition);
  std::optional<int64_t> left = constantStep(operandOf(condition, 0));
  std::optional<int64_t> right = constantStep(operandOf(condition, 1));
  bool rises = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  if (left && right && (rises ? *left <= *right : *left >= *right)) return nullptr;
  // To count in steps that are not constant takes a division, which a walk across a small board
  // would never repay.
  constexpr uint64_t SmallRange = 64;
  const auto* limit = llvm::dyn_cast<llvm::ConstantInt>(operandOf(condition, 1));
  if (!left && rises && ICmpInst::isUnsigned(predicate) && limit &&
      limit->getValue().ule(SmallRange))
    return nullptr;

  Ordering ordering = orderingOf(predicate, recurrenceOf(operandOf(condition, 0)),
                                 recurrenceOf(operandOf(condition, 1)));
  llvm::Value* gain = builder_.CreateSub(ordering.below.step, ordering.above.step);
  llvm::Value* gap =
      builder_.CreateAdd(builder_.CreateSub(ordering.above.start, ordering.below.start),
                         builder_.getInt64(ordering.isStrict ? 0 : 1));
  require(builder_.CreateICmpSGT(gain, builder_.getInt64(0)));
  gain = builder_.CreateBinaryIntrinsic(
      llvm::Intrinsic::smax, llvm::isa<llvm::Constant>(gain) ? gain : builder_.CreateFreeze(gain),
      builder_.getInt64(1));
  if (predicateOf(condition) == ICmpInst::ICMP_NE) {
    // The two sides must meet exactly, and must not have passed each other already.
    require(builder_.CreateIsNotNeg(gap));
    require(builder_.CreateIsNull(builder_.CreateURem(gap, gain)));
  } else {
    gap = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, gap, builder_.getInt64(0));
  }
  llvm::Value* lastIteration = builder_.CreateUDiv(
      builder_.CreateAdd(gap, builder_.CreateSub(gain, builder_.getInt64(1))), gain);
  requireInRangeUntil(ordering.below, lastIteration);
  requireInRangeUntil(ordering.above, lastIteration);
  return lastIteration;
}

/// Only an exit that every iteration comes to bounds the iterations. The checks themselves do not
/// count.
bool LoopGuard::countIterations() {
  if (!exits_.empty()) return true;
  SmallVector<llvm::BasicBlock*> exiting;
  loop_.getExitingBlocks(exiting);
  for (llvm::BasicBlock* block : exiting) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    auto isTrap = [](llvm::BasicBlock* successor) { return failedCheckAt(*successor).has_value(); };
    if (!branch || llvm::any_of(branch->successors(), isTrap) ||
        !analyses_.dominators.dominates(block, loop_.getLoopLatch()))
      continue;
    for (StayCondition condition : stayConditionsOf(*branch, loop_))
      if (llvm::Value* lastIteration = countUntilFalse(condition))
        exits_.push_back({block, lastIteration});
  }
  return !exits_.empty();
}

llvm::Value* LoopGuard::lastIterationAt(const llvm::BasicBlock* block) {
  llvm::Value* earliest = nullptr;
  for (CountedExit exit : exits_) {
    llvm::Value* iteration = exit.lastIteration;
    if (analyses_.dominators.properlyDominates(exit.block, block))
      iteration = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, iteration,
                                                 builder_.getInt64(1));
    earliest = earliest ? builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, earliest, iteration)
                        : iteration;
  }
  return earliest;
}

} // namespace glen::backend
