#include "backend/passes/write_sets.h"

#include "backend/alias_tags.h"
#include "backend/attributes.h"

namespace glen::backend {

llvm::ModRefInfo WriteSetAliases::Result::getModRefInfo(const llvm::CallBase* call,
                                                        const llvm::MemoryLocation& location,
                                                        llvm::AAQueryInfo&) {
  const llvm::Function* callee = call->getCalledFunction();
  const llvm::MDNode* tag = location.AATags.TBAA;
  const llvm::MDNode* written = call->getMetadata(WritesMetadata);
  if (!written && callee) written = callee->getMetadata(WritesMetadata);
  bool mayWrite =
      !tag || !written || llvm::any_of(written->operands(), [&](const llvm::MDOperand& other) {
        return tagsCanMeet(tag, llvm::cast<llvm::MDNode>(other));
      });
  return mayWrite ? llvm::ModRefInfo::ModRef : llvm::ModRefInfo::Ref;
}

} // namespace glen::backend
