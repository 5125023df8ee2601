// A processor without mask registers keeps the result of a vector comparison in lanes as wide as
// what it compared. LLVM packs a mask that fills several registers into bytes, to carry it to
// another block, and unpacks it for each use. Written as wide integers, it stays put.
#include "backend/loops/loop_tools.h"
#include "backend/loops/passes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

namespace glen::backend {
namespace {

using llvm::Instruction;
using llvm::Value;
using namespace llvm::PatternMatch;

/// Masks that are computed from one another, and so must be of one width.
using Web = llvm::SmallSetVector<Instruction*, 16>;

bool isMask(const Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

bool combinesMasks(const Instruction& instruction) {
  return isMask(&instruction) &&
         (llvm::isa<llvm::PHINode, llvm::FreezeInst>(instruction) ||
          instruction.isBitwiseLogicOp() || match(&instruction, m_LogicalOp()));
}

Web webAround(Instruction& start) {
  Web web;
  web.insert(&start);
  for (size_t next = 0; next < web.size(); ++next) {
    Instruction* mask = web[next];
    for (llvm::User* user : mask->users())
      if (combinesMasks(*llvm::cast<Instruction>(user))) web.insert(llvm::cast<Instruction>(user));
    if (!combinesMasks(*mask)) continue;
    for (Value* operand : mask->operand_values())
      if (auto* source = llvm::dyn_cast<Instruction>(operand)) web.insert(source);
  }
  return web;
}

/// The width that most of the web's comparisons give, or 0 if it has none.
unsigned laneBitsOf(const Web& web) {
  llvm::SmallMapVector<unsigned, unsigned, 4> votes;
  for (Instruction* mask : web)
    if (llvm::isa<llvm::CmpInst>(mask))
      ++votes[mask->getDataLayout().getTypeSizeInBits(
          mask->getOperand(0)->getType()->getScalarType())];
  return votes.empty() ? 0 : llvm::max_element(votes, llvm::less_second())->first;
}

/// Within one block, LLVM chooses the widths well.
bool isComputedForOtherBlock(const Instruction* mask) {
  return llvm::isa<llvm::PHINode>(mask) ||
         (!llvm::getSplatValue(mask) && mask->isUsedOutsideOfBlock(mask->getParent()));
}

/// The sign of each wide lane is the mask's bit.
class MaskWidener {
public:
  MaskWidener(const Web& web, llvm::Type* type) : web_(web), type_(type) {}

  /// `order` has each block after those that dominate it.
  void run(ArrayRef<Instruction*> order) {
    for (Instruction* mask : order) wide_[mask] = widen(*mask);
    for (Instruction* mask : order) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(mask)) connect(*phi);
      if (!combinesMasks(*mask)) continue;
      for (llvm::Use& use : llvm::make_early_inc_range(mask->uses()))
        if (!web_.contains(llvm::cast<Instruction>(use.getUser()))) replace(use);
    }
  }

private:
  Value* wideOf(Value* mask, llvm::IRBuilderBase& builder) const {
    Value* known = wide_.lookup(mask);
    return known ? known : builder.CreateSExt(mask, type_);
  }

  Value* widen(Instruction& mask) const {
    llvm::IRBuilder<> builder(&mask);
    if (llvm::isa<llvm::PHINode>(mask)) return builder.CreatePHI(type_, mask.getNumOperands());
    builder.SetInsertPoint(mask.getNextNode());
    if (Value* bit = llvm::getSplatValue(&mask))
      return builder.CreateVectorSplat(llvm::cast<llvm::VectorType>(type_)->getElementCount(),
                                       builder.CreateSExt(bit, type_->getScalarType()));
    if (!combinesMasks(mask)) return builder.CreateSExt(&mask, type_);
    Value* first = wideOf(mask.getOperand(0), builder);
    if (llvm::isa<llvm::FreezeInst>(mask)) return builder.CreateFreeze(first);
    if (const auto* logic = llvm::dyn_cast<llvm::BinaryOperator>(&mask))
      return builder.CreateBinOp(logic->getOpcode(), first, wideOf(mask.getOperand(1), builder));
    // A select ignores poison in the lanes that its first operand decides.
    bool isAnd = match(&mask, m_LogicalAnd());
    Value* second = builder.CreateFreeze(wideOf(mask.getOperand(isAnd ? 1 : 2), builder));
    return isAnd ? builder.CreateAnd(first, second) : builder.CreateOr(first, second);
  }

  void connect(llvm::PHINode& phi) const {
    auto* wide = llvm::cast<llvm::PHINode>(wide_.lookup(&phi));
    for (auto [from, incoming] : llvm::zip(phi.blocks(), phi.incoming_values())) {
      llvm::IRBuilder<> builder(from->getTerminator());
      bool isRepeated = wide->getBasicBlockIndex(from) >= 0;
      wide->addIncoming(
          isRepeated ? wide->getIncomingValueForBlock(from) : wideOf(incoming, builder), from);
    }
  }

  void replace(llvm::Use& use) const {
    auto* user = llvm::cast<Instruction>(use.getUser());
    llvm::IRBuilder<> builder(user);
    Value* wide = wide_.lookup(use.get());
    auto testsForAny = [](llvm::User* test) {
      llvm::CmpPredicate predicate;
      return match(test, m_ICmp(predicate, m_Value(), m_Zero())) &&
             llvm::ICmpInst::isEquality(predicate);
    };
    if (llvm::isa<llvm::BitCastInst>(user) && user->getType()->isIntegerTy() &&
        llvm::all_of(user->users(), testsForAny)) {
      Value* isAny = builder.CreateIsNeg(builder.CreateOrReduce(wide));
      user->replaceAllUsesWith(builder.CreateZExt(isAny, user->getType()));
    }
    use.set(builder.CreateIsNeg(wide));
  }

  const Web& web_;
  llvm::Type* type_;
  DenseMap<Value*, Value*> wide_;
};

} // namespace

llvm::PreservedAnalyses WidenMasks::run(llvm::Function& function,
                                        llvm::FunctionAnalysisManager& analyses) {
  llvm::MapVector<Instruction*, size_t> positions;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function))
    for (Instruction& instruction : *block)
      if (isMask(&instruction)) positions.insert({&instruction, positions.size()});

  const auto& target = analyses.getResult<llvm::TargetIRAnalysis>(function);
  DenseSet<Instruction*> seen;
  bool isChanged = false;
  for (Instruction* mask : llvm::make_first_range(positions)) {
    if (!combinesMasks(*mask) || seen.contains(mask) || target.isTypeLegal(mask->getType()))
      continue;
    Web web = webAround(*mask);
    seen.insert_range(web);
    unsigned bits = laneBitsOf(web);
    auto isReachable = [&](Instruction* each) { return positions.contains(each); };
    if (bits <= 8 || !llvm::all_of(web, isReachable) || llvm::none_of(web, isComputedForOtherBlock))
      continue;
    SmallVector<Instruction*> order(web.begin(), web.end());
    llvm::sort(order, [&](Instruction* a, Instruction* b) { return positions[a] < positions[b]; });
    MaskWidener(web, mask->getType()->getWithNewBitWidth(bits)).run(order);
    isChanged = true;
  }
  return isChanged ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
}

} // namespace glen::backend
