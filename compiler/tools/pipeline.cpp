#include "tools/pipeline.h"

#include "ir/verify.h"
#include "opt/optimize.h"
#include "ownership/ownership.h"

namespace glen::tools {
namespace {

void verifyOne(ir::Types& types, const ir::Function& function,
               llvm::function_ref<ir::Signature(const ir::Callee&)> signatureOf) {
  if (!function.body) return;
  if (std::optional<std::string> fault = ir::verify(types, function, signatureOf))
    llvm::report_fatal_error(
        StringRef(format("the IR of `{0}` is invalid: {1}", function.name, *fault)));
}

void verify(ir::Program& program) {
  for (const ir::Function& function : program.functions) {
    verifyOne(program.types, function, [&](const ir::Callee& callee) {
      ArrayRef<ir::TypeId> parameters;
      if (callee.function) parameters = program.functions[callee.function].generics->parameters;
      return program.types.substitute(program.signatureOf(callee, function),
                                      {parameters, callee.typeArguments});
    });
  }
}

void verify(mono::Module& module) {
  for (const mono::Instance& instance : module.functions)
    verifyOne(module.types, instance, [&](const ir::Callee& callee) {
      return module.functions[callee.function].signature;
    });
}

} // namespace

StringRef nameOf(Stage stage) {
  switch (stage) {
    case Stage::Types: return "type-check";
    case Stage::Ownership: return "ownership";
    case Stage::Regions: return "regions";
    case Stage::Erase: return "erase";
    case Stage::Instantiate: return "instantiate";
    case Stage::Optimize: return "optimize";
    case Stage::Lower: return "lower";
  }
  llvm_unreachable("every stage has a name");
}

bool Pipeline::runThrough(Stage last) {
  for (; stagesRun_ <= llvm::to_underlying(last); ++stagesRun_) {
    auto stage = static_cast<Stage>(stagesRun_);
    if (stage > Stage::Regions && !diagnostics_.empty()) break;
    run(stage);
    if (options_.afterEachStage) options_.afterEachStage(stage);
  }
  return diagnostics_.empty();
}

void Pipeline::run(Stage stage) {
  switch (stage) {
    case Stage::Types: program = sema::check(input_, diagnostics_, options_.index); return;
    case Stage::Ownership:
      ownership::check(*program, diagnostics_);
      if (options_.verifies && diagnostics_.empty()) verify(*program);
      return;
    case Stage::Regions:
      regions = regions::check(*program, diagnostics_, options_.spellsOutRegions);
      diagnostics_.discardWarningsIf([&](const Diagnostic& warning) {
        return input_.files[sources_.fileOf(warning.location)].isInDependency;
      });
      return;
    case Stage::Erase: regions::erase(*program, regions); return;
    case Stage::Instantiate:
      if (options_.code.isLibrary) program->entry = {};
      instances = mono::instantiate(*program, diagnostics_);
      if (diagnostics_.empty()) lower::checkSizes(*instances, diagnostics_);
      return;
    case Stage::Optimize:
      if (options_.code.optimizes)
        opt::optimize(*instances, {.keepsSourceForm = options_.code.hasDebugInfo});
      if (options_.verifies) verify(*instances);
      return;
    case Stage::Lower: lowered = lower::lower(*instances, sources_, options_.code); return;
  }
}

} // namespace glen::tools
