#include "tests/interpreter/openings.h"

#include "ir/live_variables.h"
#include "tests/interpreter/isolates.h"

namespace glen::interpreter {

using ir::LocalId;

void Openings::open(const ir::Instruction& call, const Shape& shape, ArrayRef<Scalar> contents) {
  Opening& opening = openings_[call.operand()] = {
      .location = call.location,
      .shape = &shape,
      .contents = Value(contents),
      .firstMembers = reachable(machine_, {&shape, contents}, Edges::Members)};
  bool isWriting = frame_.scalarOf(call.operands.back()).bits() != 0;
  if (isWriting) return;
  opening.frozen = reachable(machine_, {&shape, contents}, Edges::Owners);
  for (AllocationId id : opening.frozen) ++machine_.memory[id].readingOpenings;
}

void Openings::close(const ir::Instruction& call) {
  const Opening& opening = openings_.at(call.operand());
  for (AllocationId id : opening.frozen) --machine_.memory[id].readingOpenings;
  const Allocation& state = machine_.memory[frame_.scalarOf(call.operand()).pointer().allocation];
  if (state.scalars.front().bits() == 0) checkApart(opening, call);
}

void Openings::checkApart(const Opening& opening, const ir::Instruction& call) {
  TypedValue contents{opening.shape, opening.contents};
  AllocationSet members = reachable(machine_, contents, Edges::Members);
  for (AllocationId id : opening.firstMembers)
    if (machine_.memory[id].isLive && !members.contains(id))
      stop(Rule::Isolate, "an owner has come out of an isolate", opening.location,
           "this is the isolate");
  checkWaysOut(machine_, contents, members, opening.location);
  auto outsiders = llvm::map_to_vector(localsInUseAfter(call), [&](LocalId id) {
    return TypedValue{&frame_.shapeOf(id), frame_.scalarsOf(id)};
  });
  checkNothingPointsIn(machine_, members, outsiders, opening.location);
}

/// Those that are live, and the parameters through which the caller's data may have been changed.
ArrayRef<LocalId> Openings::localsInUseAfter(const ir::Instruction& call) {
  auto [known, isNew] = machine_.localsInUse.try_emplace(&call);
  if (!isNew) return known->second;
  const ir::Body& body = frame_.body;
  ir::BlockId block = *llvm::find_if(body.blocks.ids(), [&](ir::BlockId id) {
    return llvm::is_contained(llvm::make_pointer_range(body.blocks[id].instructions), &call);
  });
  ir::LiveVariables liveness(body, [&](LocalId id) { return frame_.shapeOf(id).holdsPointer; });
  ir::LocalSet live = liveness.onExit(block);
  for (const ir::Instruction* later = &body.blocks[block].terminator(); later != &call; --later)
    liveness.stepBack(*later, live);
  for (uint32_t index : llvm::seq<uint32_t>(frame_.function.signature.parameters.size()))
    if (frame_.shapeOf(LocalId(index)).isCopyable) live.set(index);
  for (unsigned index : live) known->second.emplace_back(index);
  return known->second;
}

} // namespace glen::interpreter
