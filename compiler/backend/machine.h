// LLVM's back end for x86-64.
#pragma once

#include "backend/backend.h"
#include "backend/llvm.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetMachine.h"

namespace glen::backend {

/// Only one thread may use a machine at a time.
std::unique_ptr<llvm::TargetMachine> makeMachine(const Options& options, bool optimizes);

/// The passes that turn one module into an object file or assembly.
class CodeWriter {
public:
  CodeWriter(llvm::TargetMachine& machine, llvm::CodeGenFileType type, bool verifies);

  llvm::SmallString<0> write(llvm::Module& module);

private:
  llvm::SmallString<0> code_;
  llvm::raw_svector_ostream out_{code_};
  llvm::legacy::PassManager passes_;
};

} // namespace glen::backend
