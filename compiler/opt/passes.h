// The steps of `optimize`.
#pragma once

#include "opt/order/footprints.h"

namespace glen::opt {

/// Replaces chains of `map` and `filter` with loops that make no list (`fusion/chain.h`).
void fuseChains(mono::Module& module, Footprints& footprints);
/// Lets equal calls that only read, and the runs of one in a loop, share their result.
void shareRepeatedCalls(mono::Module& module, ir::FunctionId id, Footprints& footprints);
/// Removes the counting of parameters that are only lent.
void removeParameterCounts(mono::Module& module, ir::FunctionId function);
/// Removes the counting of copies whose original is sure to outlast them.
void removeCounts(mono::Module& module, ir::FunctionId function, Effects& effects);
/// Fills in the module's `placements`, and removes the checks of references that are never stale.
void placeObjects(mono::Module& module, const mono::CallGraph& graph, bool mayUseColumns);
/// Removes the generation checks of values that are known to be live.
void removeLiveChecks(mono::Module& module, Effects& effects);
/// Puts the short lists and arrays that never outlast a function in its frame. It adds instances,
/// which `graph` does not know.
void placeArraysInFrames(mono::Module& module, const mono::CallGraph& graph);
/// Fills in each instance's `borrowedParameters`.
void findBorrowedParameters(mono::Module& module, const mono::CallGraph& graph);

} // namespace glen::opt
