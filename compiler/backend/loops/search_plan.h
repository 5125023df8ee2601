// Decides whether a loop only searches, so that lanes can pass over what it would.
#pragma once

#include "backend/loops/lane_plan.h"

namespace glen::backend {

/// The region is the whole loop, which has no effects. All of its phis are counters, its loads are
/// consecutive, and each exit that depends on them is a stop.
std::optional<LanePlan> planSearch(llvm::Loop& loop, LoopAnalyses analyses);

} // namespace glen::backend
