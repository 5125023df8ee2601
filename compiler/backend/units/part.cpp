#include "backend/units/part.h"

#include "backend/passes/checks.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace glen::backend {

Part::Part(const Options& options, bool optimizes)
    : options(options), optimizes(optimizes), machine(makeMachine(options, optimizes)),
      module("glen", context),
      pipeline_(optimizes ? makePipeline(*machine, this->options, counters) : nullptr) {
  context.setDiscardValueNames(!options.keepsNames);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
}

void Part::verify(StringRef when) const {
  if (options.verifies && llvm::verifyModule(module, &llvm::errs()))
    llvm::report_fatal_error("the LLVM IR is invalid " + when);
}

void Part::translate(const Plan& plan, PartId id) {
  ModuleTranslator(plan, id, module).run();
  verify("as it is generated");
}

void Part::optimize() {
  if (optimizes) pipeline_(module);
  if (options.hasPositions && !options.hasDebugInfo) llvm::StripDebugInfo(module);
  if (options.countsChecks) countChecks(module, *declareThreadState(module, options));
  verify("after optimization");
}

llvm::SmallString<0> Part::write(const Request& request) {
  switch (request.output) {
    case Output::Ir:
    case Output::OptimizedIr: return writeIr(request);
    case Output::ChecksOnly: return {};
    case Output::Assembly: return writeAssembly(request);
    case Output::Object: return writeCode(llvm::CodeGenFileType::ObjectFile);
  }
  llvm_unreachable("every output is handled");
}

llvm::SmallString<0> Part::writeIr(const Request& request) const {
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream out(text);
  if (!request.isShown) module.print(out, nullptr);
  for (const llvm::Function& function : module)
    if (request.isShown && !function.isDeclaration() && request.isShown(function.getName()))
      function.print(out);
  return text;
}

llvm::SmallString<0> Part::writeAssembly(const Request& request) {
  for (llvm::Function& function : module) {
    if (!request.isShown || function.isDeclaration() || request.isShown(function.getName()))
      continue;
    function.deleteBody();
    // A hidden function is named in the assembly, even if nothing there calls it.
    function.setVisibility(llvm::GlobalValue::DefaultVisibility);
  }
  return writeCode(llvm::CodeGenFileType::AssemblyFile);
}

llvm::SmallString<0> Part::writeCode(llvm::CodeGenFileType type) {
  if (optimizes) {
    llvm::for_each(module, threadDispatch);
    llvm::for_each(module, splitLongBlocks);
    if (machine->getMCSubtargetInfo()->checkFeatures("+bmi2")) loadAddressMasks(module);
    verify("before machine code");
  }
  return CodeWriter(*machine, type, options.verifies).write(module);
}

} // namespace glen::backend
