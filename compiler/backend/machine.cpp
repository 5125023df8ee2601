#include "backend/machine.h"

#include "backend/passes/passes.h"

#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <mutex>

namespace glen::backend {
namespace {

void initializeLlvm() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  tuneLlvm();
}

std::vector<std::string> featuresOfThisCpu() {
  std::vector<std::string> features;
  for (const auto& [name, isPresent] : llvm::sys::getHostCPUFeatures())
    features.push_back((isPresent ? "+" : "-") + name.str());
  llvm::sort(features);
  return features;
}

std::string featuresFor(bool isNative) {
  std::vector<std::string> features = isNative ? featuresOfThisCpu() : std::vector<std::string>();
  // LLVM mixes its shuffles, which have no AVX form, into AVX code, where they take very long.
  features.emplace_back("-sse4a");
  // They take longer than the scalar accesses that they stand for.
  features.insert(features.end(), {"+prefer-no-gather", "+prefer-no-scatter"});
  return llvm::join(features, ",");
}

} // namespace

bool isKnownCpu(StringRef name) {
  return name == "native" ||
         llvm::X86::parseArchX86(name, /*Only64Bit=*/true) != llvm::X86::CK_None;
}

std::unique_ptr<llvm::TargetMachine> makeMachine(const Options& options, bool optimizes) {
  static std::once_flag isInitialized;
  std::call_once(isInitialized, initializeLlvm);
  bool isNative = options.cpu == "native";
  llvm::Triple triple("x86_64-unknown-linux-gnu");
  llvm::TargetOptions target;
  target.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  // A library finds its thread's state with a call that leaves the other registers as they are.
  target.EnableTLSDESC = true;
  target.UseInitArray = true;
  std::string error;
  std::unique_ptr<llvm::TargetMachine> machine(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(
              triple, isNative ? llvm::sys::getHostCPUName() : options.cpu, featuresFor(isNative),
              target, options.isLibrary ? llvm::Reloc::PIC_ : llvm::Reloc::Static, std::nullopt,
              optimizes ? llvm::CodeGenOptLevel::Aggressive : llvm::CodeGenOptLevel::None));
  return machine;
}

CodeWriter::CodeWriter(llvm::TargetMachine& machine, llvm::CodeGenFileType type, bool verifies) {
  machine.addPassesToEmitFile(passes_, out_, nullptr, type, /*DisableVerify=*/!verifies);
}

llvm::SmallString<0> CodeWriter::write(llvm::Module& module) {
  passes_.run(module);
  return std::move(code_);
}

} // namespace glen::backend
