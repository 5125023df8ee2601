// LLVM's GVN and MemorySSA apply an alias scope across a back edge, even where the scope is
// declared anew in each iteration. But one iteration's fresh data may be the next one's frozen
// data, so a scope that may be entered twice in one call must go.
#include "backend/passes/passes.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"

namespace glen::backend {
namespace {

using Declarations = SmallVector<llvm::NoAliasScopeDeclInst*>;

/// Tail-call elimination may yet turn such a function into a loop.
bool callsItself(const llvm::Function& function) {
  return llvm::any_of(function.users(), [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call && call->getFunction() == &function;
  });
}

Declarations findRepeatedDeclarations(llvm::Function& function) {
  Declarations repeated;
  bool isRecursive = callsItself(function);
  for (auto blocks = llvm::scc_begin(&function); !blocks.isAtEnd(); ++blocks) {
    if (!isRecursive && !blocks.hasCycle()) continue;
    for (llvm::BasicBlock* block : *blocks)
      for (llvm::Instruction& instruction : *block)
        if (auto* declaration = llvm::dyn_cast<llvm::NoAliasScopeDeclInst>(&instruction))
          repeated.push_back(declaration);
  }
  return repeated;
}

void removeFromNoAlias(llvm::Instruction& instruction, const DenseSet<llvm::Metadata*>& removed) {
  llvm::MDNode* list = instruction.getMetadata(llvm::LLVMContext::MD_noalias);
  if (!list) return;
  SmallVector<llvm::Metadata*> kept(list->operands());
  llvm::erase_if(kept, [&](llvm::Metadata* scope) { return removed.contains(scope); });
  instruction.setMetadata(llvm::LLVMContext::MD_noalias,
                          kept.empty() ? nullptr : llvm::MDNode::get(list->getContext(), kept));
}

} // namespace

llvm::PreservedAnalyses DropScopesInCycles::run(llvm::Function& function,
                                                llvm::FunctionAnalysisManager& /*analyses*/) {
  Declarations repeated = findRepeatedDeclarations(function);
  if (repeated.empty()) return llvm::PreservedAnalyses::all();
  DenseSet<llvm::Metadata*> scopes;
  for (llvm::NoAliasScopeDeclInst* declaration : repeated) {
    scopes.insert(declaration->getScopeList()->getOperand(0));
    declaration->eraseFromParent();
  }
  // Only `noalias` promises anything. In `alias.scope`, a scope that it lacks is harmless.
  for (llvm::Instruction& instruction : llvm::instructions(function))
    removeFromNoAlias(instruction, scopes);
  llvm::PreservedAnalyses kept;
  kept.preserveSet<llvm::CFGAnalyses>();
  return kept;
}

} // namespace glen::backend
