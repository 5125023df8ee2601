#include "ir/live_variables.h"

#include "ir/dataflow.h"

namespace glen::ir {

LiveVariables::LiveVariables(const Body& body, llvm::function_ref<bool(LocalId)> isTracked) {
  for (LocalId id : body.locals.ids()) isTracked_.add(isTracked(id));
  onExit_ = solveBackward<LocalSet>(
      body,
      [&](BlockId id, LocalSet& live) {
        for (const Instruction& instruction : llvm::reverse(body.blocks[id].instructions))
          stepBack(instruction, live);
      },
      [](LocalSet& into, const LocalSet& from) { return into |= from; });
}

void LiveVariables::stepBack(const Instruction& instruction, LocalSet& live) const {
  bool overwrites =
      (instruction.op == Op::Init || instruction.op == Op::Assign) && instruction.place.isLocal();
  LocalId defined = overwrites ? instruction.place.base : instruction.result;
  if (defined && isTracked_[defined]) live.reset(defined.index);
  auto use = [&](LocalId id) {
    if (isTracked_[id]) live.set(id.index);
  };
  if (overwrites)
    use(instruction.operand());
  else
    forEachUse(instruction, use);
}

IdVector<LocalId, bool> findExposedLocals(Types& types, const Body& body) {
  IdVector<LocalId, bool> isExposed(body.locals.size(), false);
  for (const Block& block : body.blocks)
    for (const Instruction& instruction : block.instructions)
      if (instruction.op == Op::RefOf && !types.isIndirect(instruction.place, body))
        isExposed[instruction.place.base] = true;
  return isExposed;
}

} // namespace glen::ir
