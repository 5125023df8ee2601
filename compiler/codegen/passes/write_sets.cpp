#include "codegen/passes/write_sets.h"

#include "codegen/representation.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

namespace glen::codegen {
namespace {

constexpr StringRef Note = "glen.writes";
constexpr size_t MostTags = 16;

bool isOnOwnStack(const llvm::Value* value) {
  return !value->getType()->isPointerTy() ||
         llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(value));
}

/// What a group of functions that call each other writes.
class WriteSet {
public:
  explicit WriteSet(ArrayRef<llvm::CallGraphNode*> group) {
    for (llvm::CallGraphNode* node : group) functions_.insert(node->getFunction());
  }

  void noteIfKnown() {
    for (llvm::Function* function : functions_)
      if (!function || function->isDeclaration() || !addAll(*function)) return;
    for (llvm::Function* function : functions_) noteWrites(*function, tags_.getArrayRef());
  }

private:
  // Each of these says whether the set is still known.

  bool addAll(llvm::Function& function) {
    return llvm::all_of(llvm::instructions(function), [&](llvm::Instruction& instruction) {
      return !instruction.mayWriteToMemory() || (add(instruction) && tags_.size() <= MostTags);
    });
  }

  bool add(llvm::Instruction& writer) {
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&writer)) return addCall(*call);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&writer);
    return store && addStore(writer, store->getPointerOperand());
  }

  bool addStore(llvm::Instruction& writer, llvm::Value* target) {
    if (isOnOwnStack(target)) return true;
    llvm::MDNode* tag = writer.getMetadata(llvm::LLVMContext::MD_tbaa);
    if (tag) tags_.insert(tag);
    return tag != nullptr;
  }

  bool addCall(llvm::CallBase& call) {
    if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&call))
      return addStore(call, fill->getDest());
    if (call.doesNotReturn() || call.onlyAccessesInaccessibleMemory()) return true;
    if (call.onlyAccessesInaccessibleMemOrArgMem()) return llvm::all_of(call.args(), isOnOwnStack);
    llvm::Function* callee = call.getCalledFunction();
    if (!callee) return false;
    if (functions_.contains(callee)) return true;
    llvm::MDNode* theirs = callee->getMetadata(Note);
    if (theirs) tags_.insert(theirs->op_begin(), theirs->op_end());
    return theirs != nullptr;
  }

  llvm::SmallSetVector<llvm::Function*, 2> functions_;
  llvm::SmallSetVector<llvm::Metadata*, MostTags> tags_;
};

} // namespace

void noteWrites(llvm::Function& function, ArrayRef<llvm::Metadata*> tags) {
  function.setMetadata(Note, llvm::MDNode::get(function.getContext(), tags));
}

llvm::PreservedAnalyses NoteWriteSets::run(llvm::Module& module,
                                           llvm::ModuleAnalysisManager& analyses) {
  llvm::CallGraph& graph = analyses.getResult<llvm::CallGraphAnalysis>(module);
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group)
    WriteSet(*group).noteIfKnown();
  return llvm::PreservedAnalyses::all();
}

llvm::ModRefInfo WriteSetAliases::Result::getModRefInfo(const llvm::CallBase* call,
                                                        const llvm::MemoryLocation& location,
                                                        llvm::AAQueryInfo&) {
  const llvm::Function* callee = call->getCalledFunction();
  const llvm::MDNode* tag = location.AATags.TBAA;
  const llvm::MDNode* written = callee && tag ? callee->getMetadata(Note) : nullptr;
  bool mayWrite = !written || llvm::any_of(written->operands(), [&](const llvm::MDOperand& other) {
    return AliasTags::canMeet(tag, llvm::cast<llvm::MDNode>(other));
  });
  return mayWrite ? llvm::ModRefInfo::ModRef : llvm::ModRefInfo::Ref;
}

} // namespace glen::codegen
