#include "codegen/part.h"

#include "codegen/module_emitter.h"
#include "codegen/passes/checks.h"
#include "codegen/passes/passes.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <mutex>

namespace glen::codegen {
namespace {

void initializeLlvm() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  tuneLlvm();
}

std::string featuresOfThisCpu() {
  std::vector<std::string> features;
  for (const auto& [name, isPresent] : llvm::sys::getHostCPUFeatures())
    features.push_back((isPresent ? "+" : "-") + name.str());
  llvm::sort(features);
  return llvm::join(features, ",");
}

std::unique_ptr<llvm::TargetMachine> makeMachine(const Options& options, bool optimizes) {
  static std::once_flag isInitialized;
  std::call_once(isInitialized, initializeLlvm);
  bool isNative = options.cpu == "native";
  llvm::Triple triple("x86_64-unknown-linux-gnu");
  llvm::TargetOptions target;
  target.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  target.UseInitArray = true;
  std::string error;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(
              triple, isNative ? llvm::sys::getHostCPUName() : options.cpu,
              isNative ? featuresOfThisCpu() : "", target,
              options.isLibrary ? llvm::Reloc::PIC_ : llvm::Reloc::Static, std::nullopt,
              optimizes ? llvm::CodeGenOptLevel::Aggressive : llvm::CodeGenOptLevel::None));
}

} // namespace

bool isKnownCpu(StringRef name) {
  return name == "native" ||
         llvm::X86::parseArchX86(name, /*Only64Bit=*/true) != llvm::X86::CK_None;
}

Part::Part(const Options& options, bool optimizes)
    : options(options), optimizes(optimizes), machine(makeMachine(options, optimizes)),
      module("glen", context) {
  context.setDiscardValueNames(!options.keepsNames);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
}

void Part::verify(StringRef when) const {
  if (options.verifies && llvm::verifyModule(module, &llvm::errs()))
    llvm::report_fatal_error("the LLVM IR is invalid " + when);
}

void Part::emitIr(Plan& plan, PartId id) {
  ModuleEmitter(plan, id, module).run();
  verify("as it is generated");
}

void Part::optimize() {
  if (optimizes) runPipeline(module, *machine);
  if (options.countsChecks) countChecks(module, *declareThreadState(module, options));
  verify("after optimization");
}

llvm::SmallString<0> Part::emit(llvm::CodeGenFileType type) {
  if (optimizes) {
    llvm::for_each(module, threadDispatch);
    llvm::for_each(module, splitLongBlocks);
    verify("before machine code");
  }
  llvm::SmallString<0> buffer;
  llvm::raw_svector_ostream out(buffer);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, out, nullptr, type, /*DisableVerify=*/!options.verifies);
  passes.run(module);
  return buffer;
}

} // namespace glen::codegen
