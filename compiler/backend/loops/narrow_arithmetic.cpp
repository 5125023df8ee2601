// A sum of nine pixels is an `int` in the source, but fits 16 bits, and a vector holds twice as
// many of those. Each operation whose operands and result are sure to fit a narrower signed type is
// done in that type. No value changes, since nothing wraps in either.
#include "backend/loops/outer_plan.h"
#include "backend/loops/passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Transforms/Utils/Local.h"

namespace glen::backend {
namespace {

using llvm::ConstantRange;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned WidestNarrow = 16;
/// With fewer, the conversions cost as much as is saved.
constexpr size_t FewestOperations = 3;

unsigned bitsFor(const ConstantRange& range) {
  return std::max<unsigned>(8, llvm::PowerOf2Ceil(range.getMinSignedBits()));
}

/// The operands that are numbers to compute with. None, if the operation has no narrow form.
SmallVector<Value*, 2> numbersOf(Instruction& instruction) {
  if (llvm::isa<llvm::SelectInst>(instruction))
    return {instruction.getOperand(1), instruction.getOperand(2)};
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
      intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::abs)
    return {instruction.getOperand(0)};
  if (llvm::isa<llvm::BinaryOperator, llvm::ICmpInst, llvm::MinMaxIntrinsic>(instruction))
    return {instruction.getOperand(0), instruction.getOperand(1)};
  return {};
}

/// A wide total sets the number of lanes, and x86 has instructions of its own for a sum of bytes.
bool hasWideTotal(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  return llvm::any_of(loop.getHeader()->phis(), [&](llvm::PHINode& phi) {
    return phi.getType()->getScalarSizeInBits() > WidestNarrow && !asCounter(phi, loop, evolution);
  });
}

class Narrower {
public:
  Narrower(llvm::Loop& loop, const llvm::LoopInfo& loops) {
    for (llvm::BasicBlock* block : blocksInOrder(loop, loops))
      for (Instruction& instruction : *block) plan(instruction);
  }

  bool pays() const { return widths_.size() >= FewestOperations; }

  void run() {
    SmallVector<std::pair<Instruction*, Value*>> replacements;
    for (auto [instruction, bits] : widths_) {
      llvm::IRBuilder<> builder(instruction);
      Value* narrow = narrowed_[instruction] = rebuild(*instruction, bits, builder);
      replacements.emplace_back(instruction, builder.CreateSExt(narrow, instruction->getType()));
    }
    SmallVector<llvm::WeakTrackingVH> replaced;
    for (auto [instruction, replacement] : replacements) {
      instruction->replaceAllUsesWith(replacement);
      replaced.append({instruction, replacement});
    }
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
  }

private:
  /// Absent unless the value is narrow at no cost. LLVM's own analysis gives up at a small depth.
  std::optional<ConstantRange> rangeOf(Value* value) const {
    if (auto found = ranges_.find(value); found != ranges_.end()) return found->second;
    if (!value->getType()->isIntegerTy()) return std::nullopt;
    unsigned width = value->getType()->getIntegerBitWidth();
    if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(value)) {
      auto* extension = llvm::cast<llvm::CastInst>(value);
      std::optional<ConstantRange> source = rangeOf(extension->getOperand(0));
      return source ? std::optional(source->castOp(extension->getOpcode(), width)) : std::nullopt;
    }
    if (width > WidestNarrow && !llvm::isa<llvm::ConstantInt>(value)) return std::nullopt;
    return llvm::computeConstantRange(value, /*ForSigned=*/false);
  }

  /// Absent if the narrow operation could differ, even where all fits.
  static std::optional<ConstantRange> resultOf(Instruction& instruction,
                                               ArrayRef<ConstantRange> numbers) {
    if (llvm::isa<llvm::SelectInst, llvm::ICmpInst>(instruction))
      return numbers[0].unionWith(numbers[1], ConstantRange::Signed);
    if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction))
      return ConstantRange::intrinsic(extreme->getIntrinsicID(), numbers);
    if (numbers.size() == 1) return numbers[0].abs();
    constexpr uint64_t LongestShift = 7;
    const llvm::APInt* constant = numbers[1].getSingleElement();
    if (instruction.isShift() && (!constant || constant->ugt(LongestShift))) return std::nullopt;
    if (instruction.isIntDivRem() && (!constant || !constant->isStrictlyPositive()))
      return std::nullopt;
    bool isUnsigned = llvm::is_contained({Instruction::LShr, Instruction::UDiv, Instruction::URem},
                                         instruction.getOpcode());
    if (isUnsigned && !numbers[0].isAllNonNegative()) return std::nullopt;
    return numbers[0].binaryOp(llvm::cast<llvm::BinaryOperator>(instruction).getOpcode(),
                               numbers[1]);
  }

  void plan(Instruction& instruction) {
    SmallVector<ConstantRange, 2> numbers;
    unsigned bits = 0;
    for (Value* operand : numbersOf(instruction)) {
      std::optional<ConstantRange> range = rangeOf(operand);
      if (!range) return;
      numbers.push_back(*range);
      bits =
          std::max({bits, bitsFor(*range), widths_.lookup(llvm::dyn_cast<Instruction>(operand))});
    }
    std::optional<ConstantRange> result =
        numbers.empty() ? std::nullopt : resultOf(instruction, numbers);
    if (!result) return;
    bits = std::max(bits, bitsFor(*result));
    if (bits > WidestNarrow) return;
    if (bits < result->getBitWidth()) widths_[&instruction] = bits;
    if (!llvm::isa<llvm::ICmpInst>(instruction)) ranges_.try_emplace(&instruction, *result);
  }

  Value* narrowOperand(Value* value, llvm::Type* type, llvm::IRBuilderBase& builder) const {
    if (Value* narrow = narrowed_.lookup(value)) return builder.CreateSExt(narrow, type);
    if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(value))
      return builder.CreateIntCast(llvm::cast<Instruction>(value)->getOperand(0), type,
                                   llvm::isa<llvm::SExtInst>(value));
    return builder.CreateTrunc(value, type);
  }

  Value* rebuild(Instruction& instruction, unsigned bits, llvm::IRBuilderBase& builder) const {
    auto numbers = llvm::map_to_vector<2>(numbersOf(instruction), [&](Value* operand) {
      return narrowOperand(operand, builder.getIntNTy(bits), builder);
    });
    if (llvm::isa<llvm::SelectInst>(instruction))
      return builder.CreateSelect(instruction.getOperand(0), numbers[0], numbers[1]);
    if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
      return builder.CreateICmp(test->getPredicate(), numbers[0], numbers[1]);
    if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
      return builder.CreateBinaryIntrinsic(intrinsic->getIntrinsicID(), numbers[0],
                                           numbers.size() == 1 ? builder.getFalse() : numbers[1]);
    return builder.CreateBinOp(llvm::cast<llvm::BinaryOperator>(instruction).getOpcode(),
                               numbers[0], numbers[1]);
  }

  DenseMap<Value*, ConstantRange> ranges_;
  /// The operations to narrow, each after its operands.
  llvm::MapVector<Instruction*, unsigned> widths_;
  DenseMap<Value*, Value*> narrowed_;
};

} // namespace

llvm::PreservedAnalyses NarrowArithmetic::run(llvm::Function& function,
                                              llvm::FunctionAnalysisManager& analyses) {
  LoopAnalyses found = LoopAnalyses::of(function, analyses);
  bool isChanged = false;
  for (llvm::Loop* loop : found.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || isRarelyRun(*loop)) continue;
    Narrower narrower(*loop, found.loops);
    if (!narrower.pays() || !suitsLoopVectorizer(*loop, found) ||
        hasWideTotal(*loop, found.evolution))
      continue;
    remarkChange(*loop, "computes in narrower integers");
    found.evolution.forgetLoop(loop);
    narrower.run();
    isChanged = true;
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
