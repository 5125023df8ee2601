#include "opt/optimize.h"

#include "opt/passes.h"

namespace glen::opt {
namespace {

/// The passes that change when calls run.
void reorder(mono::Module& module) {
  if (llvm::any_of(module.functions, std::mem_fn(&mono::Instance::isStageOfChain))) {
    // Fusion has to count each check that is left as a possible trap.
    Effects effects(module);
    removeLiveChecks(module, effects);
  }
  Footprints footprints(module);
  fuseChains(module, footprints);
  for (ir::FunctionId id : module.functions.ids())
    if (module.functions[id].body && !module.program.isLibrary(module.functions[id]))
      shareRepeatedCalls(module, id, footprints);
}

} // namespace

void optimize(mono::Module& module, Options options) {
  // Inlining needs each function to count its own parameters still.
  if (!options.keepsSourceForm) reorder(module);
  // Counts come next: a function that no longer drops its lent strings frees nothing.
  for (ir::FunctionId id : module.functions.ids())
    if (module.functions[id].body) removeParameterCounts(module, id);
  Effects withCounts(module);
  // A snapshot may come to share its original's strings, so its drop must still count as a use.
  placeObjects(module, withCounts.graph(), /*mayUseColumns=*/!options.keepsSourceForm);
  for (ir::FunctionId id : module.functions.ids())
    if (module.functions[id].body) removeCounts(module, id, withCounts);
  Effects withoutCounts(module);
  removeLiveChecks(module, withoutCounts);
  findBorrowedParameters(module, withoutCounts.graph());
  if (!options.keepsSourceForm) placeArraysInFrames(module, withoutCounts.graph());
}

} // namespace glen::opt
