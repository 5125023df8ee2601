// One LLVM module on its way to machine code.
#pragma once

#include "codegen/llvm.h"
#include "codegen/plan.h"

#include "llvm/Target/TargetMachine.h"

namespace glen::codegen {

/// Only `emitIr` uses anything but LLVM objects of the part's own, so the other steps of different
/// parts may run at once.
struct Part {
  Part(const Options& options, bool optimizes);

  void emitIr(Plan& plan, PartId id);
  void optimize();
  llvm::SmallString<0> emit(llvm::CodeGenFileType type);

  const Options& options;
  bool optimizes;

  llvm::LLVMContext context;
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::Module module;

private:
  void verify(StringRef when) const;
};

} // namespace glen::codegen
