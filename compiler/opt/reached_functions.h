// A static guess at what a program spends its time in.
#pragma once

#include "mono/call_graph.h"

namespace glen::opt {

/// The functions that can run, with whether each is called from some loop, however indirectly.
using ReachedFunctions = llvm::MapVector<ir::FunctionId, bool>;

ReachedFunctions findReachedFunctions(const mono::Module& module, const mono::CallGraph& graph);

} // namespace glen::opt
