// Infers and checks regions on generic code, and then erases them.
#pragma once

#include "ir/program.h"
#include "support/diagnostics.h"

namespace glen::regions {

/// What region checking found out about one function.
struct FunctionRegions {
  /// The locals that point to frozen data, each with its `Local::frozenAtDepth`.
  std::vector<std::pair<ir::LocalId, uint16_t>> frozen;

  // Filled in only for a dump.
  bool isInferred = false;
  std::string parameters;
  std::string resultType;
  IdVector<ir::LocalId, std::string> localTypes;
  /// As they were when they were checked.
  IdVector<ir::LocalId, ir::Local> locals;
};

/// A side table, which no later stage sees.
using RegionTable = IdVector<ir::FunctionId, FunctionRegions>;

/// With `spellsOut`, the table also gets what `--emit regions` shows.
RegionTable check(ir::Program& program, Diagnostics& diagnostics, bool spellsOut);

/// Removes every annotation and region parameter, and keeps only the `frozen` facts. An isolate
/// becomes a struct of the library.
void erase(ir::Program& program, const RegionTable& table);

} // namespace glen::regions
