#pragma once

#include "backend/emit/module_translator.h"
#include "backend/machine.h"
#include "backend/passes/passes.h"

namespace glen::backend {

/// One LLVM module on its way to machine code. Different parts share nothing that changes, so they
/// may be worked on at once.
struct Part {
  Part(const Options& options, bool optimizes);

  void translate(const Plan& plan, PartId id);
  /// All that decides the output of the later steps, as bytes. It is the key of the cache.
  llvm::SmallString<0> describeInputs() const;
  void optimize();
  /// Gives the output of the steps so far. It can be called once.
  llvm::SmallString<0> write(const Request& request);

  const Options options;
  bool optimizes;

  llvm::LLVMContext context;
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::Module module;
  PartCounts counters;

private:
  void verify(StringRef when) const;
  llvm::SmallString<0> writeIr(const Request& request) const;
  llvm::SmallString<0> writeAssembly(const Request& request);
  llvm::SmallString<0> writeCode(llvm::CodeGenFileType type);

  /// It is kept because freeing it takes time.
  Pipeline pipeline_;
};

} // namespace glen::backend
