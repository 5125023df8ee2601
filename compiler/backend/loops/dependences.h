// Which of a loop's writes can change what a load gives, if the load is made before they are.
#pragma once

#include "backend/loops/loop_tools.h"

#include "llvm/Analysis/AliasAnalysis.h"

namespace glen::backend {

/// Whether an instruction only tells the optimizer something.
bool isMarker(const llvm::Instruction& instruction);

class Dependences {
public:
  Dependences(const llvm::Loop& loop, LoopAnalyses analyses, llvm::AAResults& aliases);

  /// The writes that may reach the load from its own iteration or an earlier one.
  SmallVector<llvm::Instruction*, 2> writesBefore(llvm::LoadInst& load);
  bool isNeverWritten(llvm::LoadInst& load);

private:
  bool updatesOwnElement(llvm::StoreInst& store, llvm::LoadInst& load) const;
  bool areDifferentFields(llvm::StoreInst& store, llvm::LoadInst& load) const;

  const llvm::Loop& loop_;
  LoopAnalyses analyses_;
  llvm::BatchAAResults aliases_;
  SmallVector<llvm::Instruction*> writes_;
};

} // namespace glen::backend
