// What `-g` adds, as LLVM's metadata: the position of each instruction, and the variables there.
#pragma once

#include "backend/debug/debug_types.h"

namespace glen::backend {

/// For one LLVM module.
class DebugInfo {
public:
  DebugInfo(const lower::Module& program, const Sources& sources, llvm::Module& module,
            bool isOptimized);

  void finish();

private:
  friend class DebugBody;

  llvm::DIFile* fileOf(FileId id);

  const Sources& sources_;
  bool isOptimized_;
  llvm::DIBuilder builder_;
  DebugTypes types_;
  IdVector<FileId, llvm::DIFile*> files_;
};

/// For one function, which its constructor describes.
class DebugBody {
public:
  DebugBody(DebugInfo& info, const lower::DebugFunction& described, llvm::Function& function);

  /// Null for an absent position.
  llvm::DILocation* locationOf(lower::PositionId id) const;
  /// Says, at the end of `block`, that the variable is in `slot`.
  void declare(lower::VariableId id, llvm::Value& slot, llvm::BasicBlock& block);

private:
  llvm::DIScope* scopeOf(lower::DebugScopeId id) const { return id ? scopes_[id] : subprogram_; }

  DebugInfo& info_;
  const lower::DebugFunction& described_;
  llvm::DISubprogram* subprogram_;
  IdVector<lower::DebugScopeId, llvm::DIScope*> scopes_;
};

} // namespace glen::backend
