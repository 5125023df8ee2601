// In `min(min(last + 1, above), diagonal)`, both comparisons wait for `last`, which the iteration
// before gives. Regrouped as `min(last + 1, min(above, diagonal))`, only one does. That is exact
// for `min` and `max` of integers, and for their wrapping and bitwise operators.
#include "backend/loops/outer_plan.h"
#include "backend/loops/passes.h"

#include "llvm/ADT/SetVector.h"

namespace glen::backend {
namespace {

using llvm::Instruction;
using llvm::Value;

/// The values of one iteration that must wait for a phi of the header.
using LateValues = llvm::SmallSetVector<Value*, 16>;

constexpr size_t LargestLoop = 150;

LateValues findLateValues(llvm::PHINode& phi, const llvm::Loop& loop) {
  LateValues late;
  late.insert(&phi);
  for (size_t next = 0; next < late.size(); ++next) {
    for (llvm::User* user : late[next]->users()) {
      auto* instruction = llvm::cast<Instruction>(user);
      bool startsIteration =
          llvm::isa<llvm::PHINode>(instruction) && instruction->getParent() == loop.getHeader();
      if (loop.contains(instruction) && !startsIteration) late.insert(instruction);
    }
  }
  return late;
}

bool areOneAssociativeOperator(const Instruction& outer, const Instruction& inner) {
  const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&outer);
  const auto* innerExtreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&inner);
  if (extreme) return innerExtreme && extreme->getIntrinsicID() == innerExtreme->getIntrinsicID();
  return Instruction::isAssociative(outer.getOpcode()) && outer.getOpcode() == inner.getOpcode();
}

/// Absent unless just one of the first two operands is late.
std::optional<unsigned> lateSideOf(const Instruction& operation, const LateValues& late) {
  bool isFirstLate = late.contains(operation.getOperand(0));
  if (isFirstLate == late.contains(operation.getOperand(1))) return std::nullopt;
  return isFirstLate ? 0 : 1;
}

/// Turns `(late op early) op other` into `late op (early op other)`, and says whether it did.
bool regroup(Instruction& outer, LateValues& late) {
  if (!llvm::isa<llvm::MinMaxIntrinsic, llvm::BinaryOperator>(outer)) return false;
  std::optional<unsigned> side = lateSideOf(outer, late);
  if (!side) return false;
  auto& inner = llvm::cast<Instruction>(*outer.getOperand(*side));
  if (!areOneAssociativeOperator(outer, inner) || !inner.hasOneUse() ||
      inner.getParent() != outer.getParent())
    return false;
  std::optional<unsigned> innerSide = lateSideOf(inner, late);
  if (!innerSide) return false;
  Value* awaited = inner.getOperand(*innerSide);
  inner.moveBefore(outer.getIterator());
  inner.setOperand(*innerSide, outer.getOperand(1 - *side));
  outer.setOperand(1 - *side, awaited);
  inner.dropPoisonGeneratingAnnotations();
  outer.dropPoisonGeneratingAnnotations();
  late.remove(&inner);
  return true;
}

bool shortenRecurrence(llvm::PHINode& phi, llvm::Loop& loop) {
  LateValues late = findLateValues(phi, loop);
  if (!late.contains(phi.getIncomingValueForBlock(loop.getLoopLatch()))) return false;
  bool isChanged = false;
  for (llvm::BasicBlock* block : loop.blocks())
    for (Instruction& instruction : *block)
      isChanged |= late.contains(&instruction) && regroup(instruction, late);
  return isChanged;
}

} // namespace

llvm::PreservedAnalyses ShortenRecurrences::run(llvm::Function& function,
                                                llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  bool isAnyChanged = false;
  for (llvm::Loop* loop : found.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || isRarelyRun(*loop) ||
        sizeOf(*loop) > LargestLoop || suitsLoopVectorizer(*loop, found))
      continue;
    bool isChanged = false;
    for (llvm::PHINode& phi : loop->getHeader()->phis())
      isChanged |= !asCounter(phi, *loop, found.evolution) && shortenRecurrence(phi, *loop);
    if (!isChanged) continue;
    remarkChange(*loop, "is regrouped, so that less of it waits for the iteration before");
    found.evolution.forgetLoop(loop);
    isAnyChanged = true;
  }
  return isAnyChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
