// A chain is a row of calls of `map` and `filter`, each on the list from the one before, and then
// code that only counts the last list or loops over it. To fuse it is to make none of those lists:
//
//     foreach y in xs.filter(keep).map(f) { use(y); }
//     foreach x in xs { if keep(x) { use(f(x)); } }
//
// That interleaves the stages with each other and with the loop's body, which is legal if:
//
// - No stage writes anything or does I/O.
// - Nothing up to the last use of the list changes what a stage reads, or makes it stale.
// - A stage that may trap still does so first. If anything after it could be seen to run, it is
//   *rehearsed*: a loop at its old place calls it for each element, and discards the results. All
//   that LLVM leaves of that loop is its checks, and often there are none.
#pragma once

#include "opt/fusion/list_uses.h"
#include "opt/order/footprints.h"

namespace glen::opt {

struct Stage {
  /// `uses` are those of the list that a call of `map` or `filter` gives.
  Stage(const mono::Module& module, const BodyIndex& index, ListUses uses);

  ListUses uses;
  Location location;
  bool isFilter;
  ir::LocalId source;
  ir::LocalId callable;
  /// The function that is called with the callable and each element.
  ir::FunctionId step;
  /// Whether it has a loop of its own at its old place, which runs the stages up to it.
  bool isRehearsed = false;
};

struct Chain {
  ir::LocalId source() const { return stages.front().source; }
  const ListUses& result() const { return stages.back().uses; }
  /// Whether the instruction is of the lists, and so goes with them.
  bool isOfLists(const ir::Instruction& instruction) const {
    return llvm::any_of(stages,
                        [&](const Stage& each) { return each.uses.isNamedBy(instruction); });
  }

  SmallVector<Stage, 2> stages;
  /// Absent if only the length of the result is used.
  std::optional<ElementLoop> loop;
  /// The last filter, if the length is needed for more than the loop. Its rehearsal counts.
  std::optional<size_t> countedStage;
};

/// Whether the elements that come to stage `position` are references that may be stale.
bool mustCheckItems(ir::Types& types, const ir::Body& body, const Chain& chain, size_t position);

/// Decides how the stages are to be fused. Absent if that is not legal, or would repeat much work.
std::optional<Chain> planChain(mono::Module& module, const mono::Instance& function,
                               const BodyIndex& index, Footprints& footprints,
                               ArrayRef<Stage> stages);

void fuse(mono::Module& module, ir::Body& body, const Chain& chain);

} // namespace glen::opt
