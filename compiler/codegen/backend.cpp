// The target, the pass pipeline and machine code.
#include "codegen/module_emitter.h"
#include "codegen/passes/checks.h"
#include "codegen/passes/passes.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/X86TargetParser.h"

namespace glen::codegen {
namespace {

std::unique_ptr<llvm::TargetMachine> makeMachine(const Options& options) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  bool isNative = options.cpu == "native";
  std::vector<std::string> features;
  if (isNative)
    for (const auto& [name, isPresent] : llvm::sys::getHostCPUFeatures())
      features.push_back((isPresent ? "+" : "-") + name.str());
  llvm::sort(features);

  llvm::Triple triple("x86_64-unknown-linux-gnu");
  llvm::TargetOptions target;
  target.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  target.UseInitArray = true;
  std::string error;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(
              triple, isNative ? llvm::sys::getHostCPUName() : options.cpu,
              llvm::join(features, ","), target,
              options.isLibrary ? llvm::Reloc::PIC_ : llvm::Reloc::Static, std::nullopt,
              options.optimizes ? llvm::CodeGenOptLevel::Aggressive : llvm::CodeGenOptLevel::None));
}

} // namespace

bool isKnownCpu(StringRef name) {
  return name == "native" ||
         llvm::X86::parseArchX86(name, /*Only64Bit=*/true) != llvm::X86::CK_None;
}

struct Backend::State {
  State(mono::Module& source, const Sources& sources, Options chosen)
      : options(std::move(chosen)), machine(makeMachine(options)), module("glen", context),
        emitter(source, sources, options, module) {
    module.setTargetTriple(machine->getTargetTriple());
    module.setDataLayout(machine->createDataLayout());
  }

  void verify(StringRef when) const {
    if (options.verifies && llvm::verifyModule(module, &llvm::errs()))
      llvm::report_fatal_error("the LLVM IR is invalid " + when);
  }

  static void tuneLlvm() {
    auto set = [](StringRef option, StringRef value) {
      llvm::cl::getRegisteredOptions()[option]->addOccurrence(0, "", value);
    };
    // Every check is an exit, and LLVM would unroll no loop that has one left.
    set("unroll-runtime-multi-exit", "true");
    // A choice of two constant strings should be a select, not a branch to two copies of a call.
    set("callsite-splitting-duplication-threshold", "0");
  }

  void runPipeline() {
    tuneLlvm();

    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager callGraph;
    llvm::ModuleAnalysisManager modules;
    llvm::PipelineTuningOptions tuning;
    tuning.SLPVectorization = true;
    llvm::PassBuilder passes(machine.get(), tuning);
    passes.registerModuleAnalyses(modules);
    passes.registerCGSCCAnalyses(callGraph);
    passes.registerFunctionAnalyses(functions);
    passes.registerLoopAnalyses(loops);
    passes.crossRegisterProxies(loops, functions, callGraph, modules);
    passes.registerPipelineStartEPCallback(
        [](llvm::ModulePassManager& manager, llvm::OptimizationLevel) {
          manager.addPass(LimitInlining());
        });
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

  void emit(llvm::CodeGenFileType type, llvm::SmallString<0>& buffer) {
    llvm::raw_svector_ostream out(buffer);
    llvm::legacy::PassManager passes;
    machine->addPassesToEmitFile(passes, out, nullptr, type, /*DisableVerify=*/!options.verifies);
    passes.run(module);
  }

  Options options;
  llvm::LLVMContext context;
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::Module module;
  ModuleEmitter emitter;
};

Backend::Backend(mono::Module& module, const Sources& sources, Options options)
    : state_(std::make_unique<State>(module, sources, std::move(options))) {}

Backend::~Backend() = default;

void Backend::emitIr() {
  state_->context.setDiscardValueNames(!state_->options.keepsNames);
  state_->emitter.run();
  state_->verify("as it is generated");
}

void Backend::optimize() {
  if (state_->options.optimizes) state_->runPipeline();
  if (state_->options.countsChecks) countChecks(state_->module, *state_->emitter.threadState());
  state_->verify("after optimization");
}

void Backend::printIr(llvm::function_ref<bool(StringRef)> isWanted, llvm::raw_ostream& out) {
  if (!isWanted) return state_->module.print(out, nullptr);
  for (const llvm::Function& function : state_->module)
    if (!function.isDeclaration() && isWanted(function.getName())) function.print(out);
}

void Backend::addSurvivingChecks(CheckReport& report) {
  for (SurvivingCheck check : findSurvivingChecks(state_->module))
    report.addSurvivor(state_->emitter.locationOf(check.site), check.kind, check.fate);
}

std::string Backend::emitAssembly(llvm::function_ref<bool(StringRef)> isWanted) {
  for (llvm::Function& function : state_->module)
    if (isWanted && !function.isDeclaration() && !isWanted(function.getName()))
      function.deleteBody();
  llvm::SmallString<0> text;
  state_->emit(llvm::CodeGenFileType::AssemblyFile, text);
  return text.str().str();
}

llvm::SmallString<0> Backend::emitObject() {
  llvm::SmallString<0> object;
  state_->emit(llvm::CodeGenFileType::ObjectFile, object);
  return object;
}

} // namespace glen::codegen
