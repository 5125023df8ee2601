#include "tests/interpreter/front_end.h"

#include "ownership/ownership.h"
#include "regions/regions.h"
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
  program_ = sema::check(input, diagnostics_);

  Diagnostics ignored;
  Diagnostics& safetyErrors = options_.ignoresSafetyErrors ? ignored : diagnostics_;
  ownership::check(*program_, safetyErrors);
  regions::RegionTable regions = regions::check(*program_, safetyErrors, /*spellsOut=*/false);
  if (!diagnostics_.empty()) return false;
  if (!program_->entry) throw Refusal(format("`{0}` has no `main`", options_.program.path));

  rules_.emplace(*program_);
  regions::erase(*program_, regions);
  module_ = mono::instantiate(*program_, diagnostics_);
  return diagnostics_.empty();
}

} // namespace glen::interpreter
