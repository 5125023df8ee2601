// A function with several results returns a struct. Where it has two `return`s, inlining leaves a
// phi of structs, and LLVM cannot see that each way in has a known tag. So a loop over an iterator
// would test the `Opt` that `next` has just made, and have no count.
#include "backend/passes/passes.h"

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/InstIterator.h"

namespace glen::backend {
namespace {

using Builder = llvm::IRBuilder<llvm::InstSimplifyFolder>;

llvm::Value* chooseField(llvm::Instruction& choice, unsigned field, Builder& builder) {
  builder.SetInsertPoint(&choice);
  if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&choice))
    return builder.CreateSelect(
        select->getCondition(), builder.CreateExtractValue(select->getTrueValue(), field),
        builder.CreateExtractValue(select->getFalseValue(), field), "", select);
  auto& phi = llvm::cast<llvm::PHINode>(choice);
  llvm::PHINode* part =
      builder.CreatePHI(phi.getType()->getStructElementType(field), phi.getNumIncomingValues());
  for (auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks())) {
    // A block that comes in twice must give one value.
    int earlier = part->getBasicBlockIndex(from);
    builder.SetInsertPoint(from->getTerminator());
    part->addIncoming(earlier >= 0 ? part->getIncomingValue(earlier)
                                   : builder.CreateExtractValue(value, field),
                      from);
  }
  return part;
}

} // namespace

llvm::PreservedAnalyses SplitResults::run(llvm::Function& function,
                                          llvm::FunctionAnalysisManager& /*analyses*/) {
  SmallVector<llvm::Instruction*> choices;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (instruction.getType()->isStructTy() &&
        llvm::isa<llvm::PHINode, llvm::SelectInst>(instruction))
      choices.push_back(&instruction);
  if (choices.empty()) return llvm::PreservedAnalyses::all();

  Builder builder(function.getContext(), llvm::InstSimplifyFolder(function.getDataLayout()));
  for (llvm::Instruction* choice : choices) {
    auto fields =
        llvm::map_to_vector(llvm::seq(choice->getType()->getStructNumElements()),
                            [&](unsigned field) { return chooseField(*choice, field, builder); });
    builder.SetInsertPoint(*choice->getInsertionPointAfterDef());
    llvm::Value* whole = llvm::PoisonValue::get(choice->getType());
    for (auto [field, value] : llvm::enumerate(fields))
      whole = builder.CreateInsertValue(whole, value, field);
    choice->replaceAllUsesWith(whole);
    choice->eraseFromParent();
  }
  llvm::PreservedAnalyses preserved;
  preserved.preserveSet<llvm::CFGAnalyses>();
  return preserved;
}

} // namespace glen::backend
