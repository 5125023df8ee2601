// Our own LLVM passes, in the order in which they run.
#pragma once

#include "backend/backend.h"
#include "backend/llvm.h"

#include "llvm/ADT/FunctionExtras.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace glen::backend {

/// Sets the options of LLVM's that have no other way in. It must come before any thread uses LLVM.
void tuneLlvm();

/// Optimizes one module, and cannot be used again.
using Pipeline = llvm::unique_function<void(llvm::Module&)>;
Pipeline makePipeline(llvm::TargetMachine& machine, const Options& options, PartCounts& counters);

/// Makes a comparison of several keys branch on a tie, and not on its outcome.
struct TestEqualityFirst : llvm::PassInfoMixin<TestEqualityFirst> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Inlines the functions that have one caller, from the top of the call graph down.
struct InlineSoleCalls : llvm::PassInfoMixin<InlineSoleCalls> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses);
};

/// Gives each of a call's results its own phi, where inlining has joined them in a struct.
struct SplitResults : llvm::PassInfoMixin<SplitResults> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Drops the alias scopes that inlining, or a pure block, has put in a loop. It must run before
/// any pass that asks about aliases.
struct DropScopesInCycles : llvm::PassInfoMixin<DropScopesInCycles> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Keeps a caller from using a pointer argument in place of the result. The callee may have tested
/// it, as `get` tests an `Opt`, and a load through the result must stay behind that call.
struct ForgetReturnedArguments : llvm::PassInfoMixin<ForgetReturnedArguments> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& analyses);
};

/// Ends each arm of a `match` in a loop with its own jump to the next iteration's arm. The loop
/// then has several entries, which no pass or report could work with, so this comes after them all.
void threadDispatch(llvm::Function& function);

/// Has the mask that clears a reference's generation read from memory. Given the constant and BMI2,
/// LLVM sets the low byte of some register for a `bzhi`, which then waits for that register's last
/// value, however slow that is.
void loadAddressMasks(llvm::Module& module);

/// Cuts up the long blocks that inlining has made, since scheduling one takes quadratic time.
void splitLongBlocks(llvm::Function& function);

/// Turns a sum of all the lanes of a mask into a count of its bits.
struct CountLanes : llvm::PassInfoMixin<CountLanes> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&);
};

} // namespace glen::backend
