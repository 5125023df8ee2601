// The driver of every dataflow analysis over a body: round-robin iteration to a fixed point.
//
// An analysis gives two functions. `transfer(block, state)` moves a state across a block, and
// `join(into, from)` merges the state of one more edge, and says whether `into` changed.
#pragma once

#include "ir/body.h"

namespace glen::ir {

/// Gives the state on entry to each block.
template <typename State, typename Transfer, typename Join>
IdVector<BlockId, State> solveForward(const Body& body, State atEntry, Transfer transfer,
                                      Join join) {
  enum class Mark : uint8_t { Unreached, Changed, Settled };
  IdVector<BlockId, State> onEntry(body.blocks.size());
  IdVector<BlockId, Mark> marks(body.blocks.size(), Mark::Unreached);
  onEntry[BlockId(0)] = std::move(atEntry);
  marks[BlockId(0)] = Mark::Changed;
  for (bool needsPass = true; std::exchange(needsPass, false);) {
    for (BlockId id : body.blocks.ids()) {
      if (marks[id] != Mark::Changed) continue;
      marks[id] = Mark::Settled;
      State state = onEntry[id];
      transfer(id, state);
      for (BlockId next : body.blocks[id].successors()) {
        if (marks[next] == Mark::Unreached)
          onEntry[next] = state;
        else if (!join(onEntry[next], state))
          continue;
        marks[next] = Mark::Changed;
        needsPass |= next <= id;
      }
    }
  }
  return onEntry;
}

/// Gives the state on exit from each block. Each starts as `State()`, and `transfer` runs from the
/// end of its block to the start.
template <typename State, typename Transfer, typename Join>
IdVector<BlockId, State> solveBackward(const Body& body, Transfer transfer, Join join) {
  IdVector<BlockId, SmallVector<BlockId, 2>> predecessors(body.blocks.size());
  for (BlockId id : body.blocks.ids())
    for (BlockId next : body.blocks[id].successors()) predecessors[next].push_back(id);

  IdVector<BlockId, State> onExit(body.blocks.size());
  IdVector<BlockId, bool> isChanged(body.blocks.size(), true);
  for (bool needsPass = true; std::exchange(needsPass, false);) {
    for (BlockId id : llvm::reverse(body.blocks.ids())) {
      if (!isChanged[id]) continue;
      isChanged[id] = false;
      State state = onExit[id];
      transfer(id, state);
      for (BlockId previous : predecessors[id]) {
        if (!join(onExit[previous], state)) continue;
        isChanged[previous] = true;
        needsPass |= previous >= id;
      }
    }
  }
  return onExit;
}

} // namespace glen::ir
