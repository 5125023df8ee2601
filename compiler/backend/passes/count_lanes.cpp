// When a short loop that counts is unrolled, LLVM makes its tests one vector comparison, but then
// takes the lanes out one by one to add them. Their sum is the number of bits set in the mask.
#include "backend/passes/passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

namespace glen::backend {
namespace {

using llvm::Instruction;
using llvm::Value;
using namespace llvm::PatternMatch;

constexpr unsigned MostLanes = 64;

bool isPartOfLargerSum(const Value* value) {
  return match(value, m_OneUse(m_Add(m_Value(), m_Value()))) &&
         match(value->user_back(), m_Add(m_Value(), m_Value()));
}

SmallVector<Value*> termsOf(Instruction& sum) {
  SmallVector<Value*> terms;
  for (SmallVector<Value*> waiting(sum.operand_values()); !waiting.empty();) {
    Value* term = waiting.pop_back_val();
    if (isPartOfLargerSum(term))
      llvm::append_range(waiting, llvm::cast<Instruction>(term)->operand_values());
    else
      terms.push_back(term);
  }
  return terms;
}

/// The terms of one sum, with those that are lanes of a mask gathered into a set of bits for each.
struct Terms {
  llvm::SmallMapVector<Value*, llvm::APInt, 2> lanes;
  SmallVector<Value*> others;

  void add(Value* term) {
    Value* mask = nullptr;
    uint64_t lane = 0;
    unsigned count = 0;
    if (match(term, m_ZExt(m_ExtractElt(m_Value(mask), m_ConstantInt(lane)))) &&
        mask->getType()->isIntOrIntVectorTy(1))
      count = llvm::cast<llvm::FixedVectorType>(mask->getType())->getNumElements();
    if (lane >= count || count > MostLanes) return others.push_back(term);
    llvm::APInt& bits = lanes.try_emplace(mask, llvm::APInt::getZero(count)).first->second;
    bits[lane] ? others.push_back(term) : bits.setBit(lane);
  }

  /// A lane that is left out could be poison.
  bool haveWholeMasks() const {
    return !lanes.empty() &&
           llvm::all_of(lanes, [](const auto& mask) { return mask.second.isAllOnes(); });
  }
};

bool countLanes(Instruction& sum) {
  Terms terms;
  for (Value* term : termsOf(sum)) terms.add(term);
  if (!terms.haveWholeMasks()) return false;
  llvm::IRBuilder<> builder(&sum);
  for (const auto& [mask, bits] : terms.lanes) {
    Value* count = builder.CreateUnaryIntrinsic(
        llvm::Intrinsic::ctpop, builder.CreateBitCast(mask, builder.getIntNTy(bits.getBitWidth())));
    terms.others.push_back(builder.CreateZExtOrTrunc(count, sum.getType()));
  }
  Value* total = terms.others.front();
  for (Value* term : llvm::drop_begin(terms.others)) total = builder.CreateAdd(total, term);
  sum.replaceAllUsesWith(total);
  return true;
}

} // namespace

llvm::PreservedAnalyses CountLanes::run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
  SmallVector<llvm::WeakTrackingVH> replaced;
  for (Instruction& sum : llvm::instructions(function))
    if (sum.getOpcode() == Instruction::Add && !isPartOfLargerSum(&sum) && countLanes(sum))
      replaced.emplace_back(&sum);
  if (replaced.empty()) return llvm::PreservedAnalyses::all();
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
  return llvm::PreservedAnalyses::none();
}

} // namespace glen::backend
