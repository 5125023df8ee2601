// The lowered IR's alias classes as LLVM's type-based alias tags.
#pragma once

#include "backend/llvm.h"
#include "lower/module.h"

namespace glen::backend {

class AliasTags {
public:
  AliasTags(llvm::LLVMContext& context, const lower::Module& program)
      : context_(context), builder_(context), program_(program) {}

  /// Null for an absent class.
  llvm::MDNode* of(lower::AliasClassId id);
  /// A list of the tags.
  llvm::MDNode* of(ArrayRef<lower::AliasClassId> ids);

private:
  llvm::MDNode* nodeOf(lower::AliasClassId id);

  llvm::LLVMContext& context_;
  llvm::MDBuilder builder_;
  const lower::Module& program_;
  DenseMap<lower::AliasClassId, llvm::MDNode*> tags_;
};

// These two take null for an access that has no tag.

/// Whether the access is one of safe code, and not of the stack or of raw memory.
bool isTypedTag(const llvm::MDNode* tag);
/// Whether it is of a cell's header.
bool isHeaderTag(const llvm::MDNode* tag);

bool tagsCanMeet(const llvm::MDNode* tag, const llvm::MDNode* other);

} // namespace glen::backend
