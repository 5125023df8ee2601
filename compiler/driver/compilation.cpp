#include "driver/compilation.h"

#include "driver/memory.h"
#include "opt/optimize.h"
#include "ownership/ownership.h"
#include "support/internal_error.h"

namespace glen::driver {

Compilation::Compilation(Options options)
    : options_(std::move(options)), loader_(options_.program, sources_, diagnostics_),
      dumper_(options_.only, llvm::outs()), product_(options_) {
  if (options_.explainsChecks && (!options_.codegen.optimizes || options_.goal == Goal::Check))
    throw Refusal(
        "`--explain-checks` is for `run` and `build` at -O2, as nothing else removes a check");
}

int Compilation::run() {
  WorkingOn::setSources(&sources_);
  if (options_.goal != Goal::Check && !options_.emit) warmUp_.emplace(options_.codegen);

  bool needsCode = analyze() && instantiate();
  // Warnings come before the output of a program that is run.
  printDiagnostics(diagnostics_, sources_, llvm::errs());
  if (needsCode) {
    generate();
    if (!diagnostics_.empty()) printDiagnostics(diagnostics_, sources_, llvm::errs());
  }
  return diagnostics_.empty() && !hasFailed_ ? 0 : 1;
}

void Compilation::finishStage(StringRef name) {
  auto now = std::chrono::steady_clock::now();
  showTime(name, now - std::exchange(stageStart_, now));
}

void Compilation::showTime(StringRef name, std::chrono::nanoseconds time) const {
  std::chrono::duration<double, std::milli> elapsed = time;
  if (options_.showsTimes) llvm::errs() << format("{0,-14} {1,9:f1} ms\n", name, elapsed.count());
}

/// The stages that work on generic code. Each reports what it can, whatever the others have found.
bool Compilation::analyze() {
  sema::Input& input =
      loader_.load(options_.emit == Stage::Ast ? syntax::Bodies::AtOnce : syntax::Bodies::OnDemand);
  input.checksWholeLibrary = options_.checksWholeLibrary;
  input.runsTests = options_.goal == Goal::Test;
  finishStage("parse");
  if (emits(Stage::Ast)) dumper_.dumpSyntax(input);
  if (options_.emit == Stage::Ast) return false;

  memory_ = prepareMemoryFor(sources_.totalBytes());
  program_ = sema::check(input, diagnostics_);
  finishStage("type-check");
  ownership::check(*program_, diagnostics_);
  finishStage("ownership");
  if (options_.codegen.verifies && diagnostics_.empty()) verify(*program_);
  if (emits(Stage::Typed)) dumper_.dumpGeneric(*program_, nullptr);

  regions::RegionTable regions =
      regions::check(*program_, diagnostics_, options_.emit == Stage::Regions);
  finishStage("regions");
  if (options_.deniesWarnings) diagnostics_.denyWarnings();
  if (!diagnostics_.empty()) return false;
  if (emits(Stage::Regions)) dumper_.dumpGeneric(*program_, &regions);

  regions::erase(*program_, regions);
  finishStage("erase");
  if (emits(Stage::Erased)) dumper_.dumpGeneric(*program_, nullptr);
  return !options_.emit || *options_.emit > Stage::Erased;
}

bool Compilation::instantiate() {
  bool needsMain = options_.goal != Goal::Check && !options_.codegen.isLibrary && !options_.emit;
  if (needsMain && !program_->entry)
    throw Refusal(
        format("`{0}` has no `main`; write `exported func main() {{ }`", options_.program.path));
  if (options_.codegen.isLibrary) program_->entry = {};
  module_ = mono::instantiate(*program_, diagnostics_);
  product_.checkExports(*module_, diagnostics_);
  finishStage("instantiate");
  if (!diagnostics_.empty() || (options_.goal == Goal::Check && !options_.emit)) return false;

  if (options_.explainsChecks) checks_.emplace(*module_);
  if (options_.codegen.optimizes) opt::optimize(*module_);
  finishStage("optimize");
  if (options_.codegen.verifies) verify(*module_);
  if (emits(Stage::Mono)) dumper_.dumpInstances(*module_);
  return options_.emit != Stage::Mono;
}

void Compilation::generate() {
  std::vector<codegen::ObjectFile> objects =
      options_.emit || checks_ ? compileAndShow() : compile();
  if (objects.empty()) return;
  warmUp_->finish();
  hasFailed_ = !product_.deliver(objects, *module_, diagnostics_);
  finishStage("link");
}

std::vector<codegen::ObjectFile> Compilation::compile() {
  codegen::MachineCode code = codegen::compile(*module_, sources_, options_.codegen, *warmUp_);
  finishStage("generate");
  showTime("  llvm-ir", code.irTime);
  showTime("  llvm-passes", code.passesTime);
  showTime("  machine-code", code.machineCodeTime);
  return std::move(code.objects);
}

std::vector<codegen::ObjectFile> Compilation::compileAndShow() {
  auto matches = [&](StringRef symbol) { return dumper_.matches(symbol); };
  llvm::function_ref<bool(StringRef)> filter;
  if (dumper_.hasFilter()) filter = matches;
  backend_ = std::make_unique<codegen::Backend>(*module_, sources_, options_.codegen);
  backend_->emitIr();
  if (!emits(Stage::Llvm)) {
    backend_->optimize();
    if (checks_) {
      backend_->addSurvivingChecks(*checks_);
      checks_->print(sources_, llvm::outs());
    }
  }
  std::vector<codegen::ObjectFile> objects;
  if (emits(Stage::Asm))
    llvm::outs() << backend_->emitAssembly(filter);
  else if (options_.emit)
    backend_->printIr(filter, llvm::outs());
  else
    objects.push_back(backend_->emitObject());
  llvm::outs().flush();
  finishStage("generate");
  return objects;
}

} // namespace glen::driver
