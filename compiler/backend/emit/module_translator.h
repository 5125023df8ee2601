// Translates one part of the lowered program into an LLVM module. Nothing is decided here.
#pragma once

#include "backend/alias_tags.h"
#include "backend/backend.h"
#include "backend/debug/debug_info.h"
#include "backend/units/partition.h"

namespace glen::backend {

/// What all the parts of one program are made from. No part changes it.
struct Plan {
  const lower::Module& program;
  const Sources& sources;
  const Options& options;
  Partition partition;
};

/// The variable that holds each thread's `abi::ThreadState`.
llvm::GlobalVariable* declareThreadState(llvm::Module& module, const Options& options);

class ModuleTranslator {
public:
  ModuleTranslator(const Plan& plan, PartId part, llvm::Module& module);

  void run();

  /// These declare on first use, and define what this part needs a definition of.
  llvm::Function* functionOf(lower::FunctionId id);
  llvm::GlobalVariable* dataOf(lower::DataId id);

  const lower::Module& program;
  const Options& options;
  llvm::Module& module;
  llvm::LLVMContext& context;
  AliasTags tags;
  /// Absent without `-g`.
  std::optional<DebugInfo> debugInfo;

private:
  llvm::Function* declare(const lower::Function& function);
  void prepareDefinition(lower::FunctionId id, llvm::Function& function);
  void prepareCopy(const lower::Data& data, llvm::GlobalVariable& copy);
  llvm::Constant* contentsOf(const lower::Data& data);

  const Partition& partition_;
  PartId part_;
  bool holdsData_;
  IdVector<lower::FunctionId, llvm::Function*> functions_;
  DenseMap<lower::DataId, llvm::GlobalVariable*> data_;
  std::deque<lower::FunctionId> pendingBodies_;
  std::vector<llvm::GlobalValue*> pinned_;
};

} // namespace glen::backend
