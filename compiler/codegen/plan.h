// What all the LLVM modules of one program share.
#pragma once

#include "codegen/codegen.h"
#include "codegen/partition.h"

#include "llvm/ADT/MapVector.h"

namespace glen::codegen {

/// Parts are emitted one at a time and in order, since each adds to this and to the types.
struct Plan {
  Plan(mono::Module& source, const Sources& sources, Options chosen, bool mayDivide)
      : source(source), sources(sources), options(std::move(chosen)),
        partition(source, options.optimizes, mayDivide) {}

  bool isDivided() const { return partition.partCount() > 1; }

  mono::Module& source;
  const Sources& sources;
  Options options;
  Partition partition;
  /// The places that traps can name, each with its position here.
  llvm::MapVector<Location, uint32_t> sites;
  /// Numbers the tables of constants by their elements, so that the linker keeps one of each.
  DenseMap<std::pair<const void*, ir::TypeId>, uint32_t> tableNumbers;
};

} // namespace glen::codegen
