// One LLVM module on its way to machine code.
#pragma once

#include "codegen/machine.h"
#include "codegen/passes/passes.h"
#include "codegen/plan.h"

namespace glen::codegen {

/// Only `emitIr` uses anything but LLVM objects of the part's own, so the other steps of different
/// parts may run at once.
struct Part {
  /// Does all that can be done before there is any code.
  Part(const Options& options, bool optimizes);

  void emitIr(Plan& plan, PartId id);
  void optimize();
  ObjectFile emitObject();
  std::string emitAssembly();

  const Options options;
  bool optimizes;

  llvm::LLVMContext context;
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::Module module;

private:
  void verify(StringRef when) const;
  llvm::SmallString<0> emit(CodeWriter& writer);

  Pipeline pipeline_;
  CodeWriter objectWriter_;
};

} // namespace glen::codegen
