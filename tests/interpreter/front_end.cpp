#include "tests/interpreter/front_end.h"

#include "support/internal_error.h"

namespace glen::interpreter {

bool FrontEnd::compile() {
  WorkingOn::setSources(&sources_);
  if (runStages()) return true;
  printDiagnostics(diagnostics_, sources_, llvm::errs());
  return false;
}

bool FrontEnd::runStages() {
  sema::Input& input = loader_.load();
  input.runsTests = options_.runsTests;
  tools::Pipeline& stages =
      stages_.emplace(input, sources_, diagnostics_, tools::Pipeline::Options());
  if (!stages.runThrough(tools::Stage::Types)) return false;
  stages.runThrough(tools::Stage::Regions);
  if (options_.ignoresSafetyErrors) diagnostics_.takeSince(0);
  if (!diagnostics_.empty()) return false;
  if (!stages.program->entry) throw Refusal(format("`{0}` has no `main`", options_.program.path));

  rules_.emplace(*stages.program);
  return stages.runThrough(tools::Stage::Instantiate);
}

} // namespace glen::interpreter
