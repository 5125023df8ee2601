// Lanes load before the stores that the program has ahead of them. A conflict is found afterwards
// and the results are thrown away, so what matters is the harm that a stale value can do until
// then.
#pragma once

#include "backend/loops/lane_plan.h"

namespace glen::backend {

enum class StaleEffect : uint8_t {
  /// It changes only the results.
  Harmless,
  /// It may decide how often a loop runs.
  MayProlong,
  /// It may lead a load or a division astray.
  MayFault,
};

/// `inner` is the nest that runs in the lanes.
StaleEffect effectOfStaleValue(llvm::LoadInst& load, const LanePlan& lanes, const llvm::Loop& inner,
                               llvm::ScalarEvolution& evolution);

} // namespace glen::backend
