// The lowered IR's descriptions of types, as LLVM's.
#pragma once

#include "backend/llvm.h"
#include "lower/module.h"

#include "llvm/IR/DIBuilder.h"

namespace glen::backend {

class DebugTypes {
public:
  DebugTypes(llvm::DIBuilder& builder, const lower::Module& program)
      : builder_(builder), program_(program) {}

  /// Null for an absent type.
  llvm::DIType* of(lower::DebugTypeId id);
  /// Adds the members of every struct that has been named so far.
  void finish();

private:
  llvm::DIType* translate(lower::DebugTypeId id);
  llvm::DIType* translate(const lower::DebugMember& member, llvm::DICompositeType* whole);

  llvm::DIBuilder& builder_;
  const lower::Module& program_;
  DenseMap<lower::DebugTypeId, llvm::DIType*> known_;
  /// Structs refer to one another, so their members come later.
  std::vector<std::pair<lower::DebugTypeId, llvm::DICompositeType*>> pending_;
};

} // namespace glen::backend
