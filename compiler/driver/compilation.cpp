#include "driver/compilation.h"

#include "driver/memory.h"
#include "opt/layout_report.h"
#include "support/internal_error.h"

#include "llvm/Support/FileSystem.h"

namespace glen::driver {
namespace {

backend::Output outputFor(std::optional<Dump> dump) {
  if (!dump) return backend::Output::Object;
  if (dump == Dump::Llvm) return backend::Output::Ir;
  return dump == Dump::LlvmOpt ? backend::Output::OptimizedIr : backend::Output::Assembly;
}

} // namespace

using tools::Stage;

Compilation::Compilation(Options options, tools::TestRunner& tests)
    : options_(std::move(options)), loader_(options_.program, sources_, diagnostics_),
      dumper_(options_.only, llvm::outs()), product_(options_, sources_, tests) {
  for (auto [isAsked, report] : {std::pair(options_.explainsChecks, "checks"),
                                 {options_.explainsLayout, "layout"},
                                 {options_.explainsLoops, "loops"}}) {
    if (isAsked && (!options_.code.optimizes || options_.goal == Goal::Check))
      throw Refusal(
          format("`--explain-{0}` is for `run` and `build` at -O2, as it reports on the optimizer",
                 report));
  }
  if (!options_.profile.empty()) profile_ = backend::Profile::read(options_.profile).indexed();
  options_.code.indexedProfile = profile_;
}

int Compilation::run() {
  WorkingOn::setSources(&sources_);
  bool needsCode = parse() && analyze() && lower();
  // Warnings come before the output of a program that is run.
  printDiagnostics(diagnostics_, sources_, llvm::errs());
  if (!needsCode) return diagnostics_.empty() ? 0 : 1;
  int status = generate();
  if (!diagnostics_.empty()) printDiagnostics(diagnostics_, sources_, llvm::errs());
  return status;
}

void Compilation::finishStage(StringRef name) {
  auto now = std::chrono::steady_clock::now();
  showTime(name, now - std::exchange(stageStart_, now));
}

void Compilation::showTime(StringRef name, std::chrono::nanoseconds time) const {
  std::chrono::duration<double, std::milli> elapsed = time;
  if (options_.showsTimes) llvm::errs() << format("{0,-14} {1,9:f1} ms\n", name, elapsed.count());
}

void Compilation::prepareMemoryFor(size_t sourceBytes) {
  constexpr size_t BytesToCheckAByte = 36;
  constexpr size_t BytesToLowerAByte = 28;
  size_t bytesPerByte = BytesToCheckAByte + (options_.goal == Goal::Check ? 0 : BytesToLowerAByte);
  if (!memory_.valid()) memory_ = prepareMemory(sourceBytes * bytesPerByte);
}

bool Compilation::parse() {
  // The size of a program of several files is known only once they are parsed.
  if (uint64_t size = 0; !llvm::sys::fs::file_size(options_.program.path, size))
    prepareMemoryFor(size);
  sema::Input& input =
      loader_.load(options_.emit == Dump::Ast ? syntax::Bodies::AtOnce : syntax::Bodies::OnDemand);
  input.checksWholeLibrary = options_.checksWholeLibrary;
  input.runsTests = options_.goal == Goal::Test;
  finishStage("parse");
  if (emits(Dump::Ast)) dumper_.dumpSyntax(input);
  if (options_.emit == Dump::Ast) return false;

  prepareMemoryFor(sources_.totalBytes());
  pipeline_.emplace(input, sources_, diagnostics_,
                    tools::Pipeline::Options{
                        .spellsOutRegions = options_.emit == Dump::Regions,
                        .verifies = options_.code.verifies,
                        .code = options_.code,
                        .afterEachStage = [this](Stage stage) { finishStage(nameOf(stage)); }});
  return true;
}

/// The stages that work on generic code.
bool Compilation::analyze() {
  pipeline_->runThrough(Stage::Ownership);
  const ir::Program& program = *pipeline_->program;
  if (emits(Dump::Typed)) dumper_.dumpGeneric(program, nullptr);
  pipeline_->runThrough(Stage::Regions);
  if (options_.deniesWarnings) diagnostics_.denyWarnings();
  if (emits(Dump::Regions)) dumper_.dumpGeneric(program, &pipeline_->regions);
  if (!pipeline_->runThrough(Stage::Erase)) return false;
  if (emits(Dump::Erased)) dumper_.dumpGeneric(program, nullptr);
  return !options_.emit || *options_.emit > Dump::Erased;
}

bool Compilation::lower() {
  bool needsMain = options_.goal != Goal::Check && !options_.code.isLibrary && !options_.emit;
  if (needsMain && !pipeline_->program->entry)
    throw Refusal(
        format("`{0}` has no `main`; write `exported func main() {{ }`", options_.program.title()));
  pipeline_->runThrough(Stage::Instantiate);
  const mono::Module& instances = *pipeline_->instances;
  product_.checkExports(instances, diagnostics_);
  if (!diagnostics_.empty() || (options_.goal == Goal::Check && !options_.emit)) return false;

  if (options_.explainsChecks) checks_.emplace(instances);
  pipeline_->runThrough(Stage::Optimize);
  if (options_.explainsLayout) opt::printLayoutReport(instances, sources_, llvm::outs());
  if (emits(Dump::Mono)) dumper_.dumpInstances(instances);
  if (options_.emit == Dump::Mono) return false;
  pipeline_->runThrough(Stage::Lower);
  if (emits(Dump::Lowered)) dumper_.dumpLowered(*pipeline_->lowered);
  return options_.emit != Dump::Lowered;
}

int Compilation::generate() {
  options_.code.counting = product_.countingFor(*pipeline_->instances);
  backend::Request request{.output = outputFor(options_.emit)};
  auto matches = [&](StringRef symbol) { return dumper_.matches(symbol); };
  if (dumper_.hasFilter()) request.isShown = matches;
  if (checks_ && request.output != backend::Output::Ir) request.checks = &*checks_;
  std::optional<backend::LoopReport> loops;
  if (options_.explainsLoops) request.loops = &loops.emplace(*pipeline_->instances, sources_);
  std::optional<backend::ObjectCache> cache;
  if (auto folder = backend::ObjectCache::findFolder()) request.cache = &cache.emplace(*folder);
  backend::Result code = backend::compile(*pipeline_->lowered, sources_, options_.code, request);
  finishStage("generate");
  showTime("  llvm-ir", code.irTime);
  showTime("  llvm-passes", code.passesTime);
  showTime("  machine-code", code.machineCodeTime);
  if (cache && options_.showsTimes)
    llvm::errs() << format("  {0} of {1} parts were in the cache\n", cache->foundCount(),
                           code.parts.size());

  if (request.checks) checks_->print(sources_, llvm::outs());
  if (loops) loops->print(llvm::outs());
  if (options_.emit)
    for (StringRef text : code.parts) llvm::outs() << text;
  llvm::outs().flush();
  if (options_.emit) return 0;
  int status = product_.deliver(std::move(code), *pipeline_->instances, diagnostics_);
  finishStage("link");
  return status;
}

} // namespace glen::driver
