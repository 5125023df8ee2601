#include "codegen/part.h"

#include "codegen/module_emitter.h"
#include "codegen/passes/checks.h"

#include "llvm/IR/Verifier.h"

namespace glen::codegen {

Part::Part(const Options& options, bool optimizes)
    : options(options), optimizes(optimizes), machine(makeMachine(options, optimizes)),
      module("glen", context), pipeline_(optimizes ? makePipeline(*machine) : nullptr),
      objectWriter_(*machine, llvm::CodeGenFileType::ObjectFile, options.verifies) {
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
  if (optimizes) pipeline_(module);
  if (options.countsChecks) countChecks(module, *declareThreadState(module, options));
  verify("after optimization");
}

ObjectFile Part::emitObject() { return emit(objectWriter_); }

std::string Part::emitAssembly() {
  CodeWriter writer(*machine, llvm::CodeGenFileType::AssemblyFile, options.verifies);
  return emit(writer).str().str();
}

llvm::SmallString<0> Part::emit(CodeWriter& writer) {
  if (optimizes) {
    llvm::for_each(module, threadDispatch);
    llvm::for_each(module, splitLongBlocks);
    verify("before machine code");
  }
  return writer.write(module);
}

} // namespace glen::codegen
