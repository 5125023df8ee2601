// What `-g` adds: the source position of each instruction, and the variables in scope there.
#pragma once

#include "codegen/debug/debug_types.h"
#include "codegen/plan.h"

namespace glen::codegen {

/// For one LLVM module.
class DebugInfo {
public:
  DebugInfo(Plan& plan, llvm::Module& module);

  /// Unoptimized library code gets no description, so that a debugger steps over it. Optimized code
  /// all needs one, as anything may be inlined into anything.
  void describe(const mono::Instance& instance, llvm::Function& function);
  /// For a function that stands for nothing in the source.
  void describeGenerated(llvm::Function& function);
  void finish();

private:
  friend class DebugScopes;

  llvm::DIFile* fileOf(FileId id);
  void attach(llvm::Function& function, StringRef name, Position position, llvm::DIType* result);

  Plan& plan_;
  llvm::DIBuilder builder_;
  DebugTypes types_;
  IdVector<FileId, llvm::DIFile*> files_;
};

/// Follows the emission of one body, whose instructions come in source order.
class DebugScopes {
public:
  DebugScopes(DebugInfo& info, const mono::Instance& instance, llvm::IRBuilderBase& builder);

  /// Empty for a local that is not shown.
  StringRef nameOf(ir::LocalId id) const;
  /// Gives what is emitted next the position of `instruction`.
  void enter(const ir::Instruction& instruction);
  /// Brings a local into scope once its slot has its value.
  void declare(ir::LocalId id, llvm::Value* slot);

private:
  struct Scope {
    llvm::DIScope* description;
    /// The first local to appear after it.
    ir::LocalId end;
  };

  llvm::DILocation* locate(Location location) const;

  DebugInfo& info_;
  const mono::Instance& instance_;
  llvm::IRBuilderBase& builder_;
  SmallVector<Scope> scopes_;
};

} // namespace glen::codegen
