// The order of LLVM's passes and ours.
#include "codegen/passes/passes.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

namespace glen::codegen {

void tuneLlvm() {
  auto set = [](StringRef option, StringRef value) {
    llvm::cl::getRegisteredOptions()[option]->addOccurrence(0, "", value);
  };
  // Every check is an exit, and LLVM would unroll no loop that has one left.
  set("unroll-runtime-multi-exit", "true");
  // A choice of two constant strings should be a select, not a branch to two copies of a call.
  set("callsite-splitting-duplication-threshold", "0");
}

void runPipeline(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  llvm::PassBuilder passes(&machine, tuning);
  passes.registerModuleAnalyses(modules);
  passes.registerCGSCCAnalyses(callGraph);
  passes.registerFunctionAnalyses(functions);
  passes.registerLoopAnalyses(loops);
  passes.crossRegisterProxies(loops, functions, callGraph, modules);
  passes.registerPeepholeEPCallback([&](llvm::FunctionPassManager& manager,
                                        llvm::OptimizationLevel) {
    SplitClamps split;
    llvm::cantFail(passes.parsePassPipeline(split.prepare,
                                            "loop(loop-rotate),simplifycfg,loop-simplify,lcssa"));
    manager.addPass(std::move(split));
  });
  passes.registerVectorizerStartEPCallback([&](llvm::FunctionPassManager& manager,
                                               llvm::OptimizationLevel) {
    llvm::cantFail(passes.parsePassPipeline(manager, "loop-simplify,lcssa"));
    manager.addPass(VectorizeOuter());
    llvm::cantFail(passes.parsePassPipeline(manager, "loop-simplify,lcssa"));
    manager.addPass(PeelWindows());
    manager.addPass(CloneLoops());
    manager.addPass(RejoinWords());
    llvm::cantFail(passes.parsePassPipeline(
        manager,
        "simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),loop(indvars,loop-idiom)"));
  });
  passes.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3).run(module, modules);
}

} // namespace glen::codegen
