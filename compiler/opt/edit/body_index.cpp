#include "opt/edit/body_index.h"

#include "ir/live_variables.h"

namespace glen::opt {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

BodyIndex::BodyIndex(ir::Types& types, const ir::Function& function)
    : body_(*function.body), parameterCount_(function.signature.parameters.size()),
      locals_(body_.locals.size()), isExposed_(ir::findExposedLocals(types, body_)),
      predecessors_(body_.blocks.size()) {
  for (BlockId id : body_.blocks.ids()) {
    const ir::Block& block = body_.blocks[id];
    for (uint32_t index : llvm::seq<uint32_t>(block.instructions.size())) note(types, {id, index});
    for (BlockId successor : block.successors()) predecessors_[successor].push_back(id);
  }
  for (BlockId id : body_.blocks.ids())
    if (!predecessors_[id].empty() && predecessors_[id].back() >= id)
      loops_.push_back({id, predecessors_[id].back()});
}

void BodyIndex::note(ir::Types& types, Position at) {
  const Instruction& instruction = (*this)[at];
  LocalId defined = instruction.op == Op::Init ? instruction.place.base : instruction.result;
  if (defined) locals_[defined].definitions.push_back(at);
  ir::forEachUse(instruction, [&](LocalId id) {
    if (id != defined) locals_[id].uses.push_back(at);
  });
  bool changesPlace = llvm::is_contained({Op::Assign, Op::Exchange, Op::Take}, instruction.op);
  if (changesPlace && !types.isIndirect(instruction.place, body_))
    locals_[instruction.place.base].isAssigned = true;
}

std::optional<Position> BodyIndex::definitionOf(LocalId id) const {
  if (isParameter(id) || locals_[id].definitions.size() != 1) return std::nullopt;
  return locals_[id].definitions.front();
}

const Instruction* BodyIndex::definitionOf(LocalId id, Op op) const {
  std::optional<Position> at = definitionOf(id);
  return at && (*this)[*at].op == op ? &(*this)[*at] : nullptr;
}

bool BodyIndex::isSteady(LocalId id) const {
  const Facts& facts = locals_[id];
  return !facts.isAssigned && !isExposed_[id] &&
         facts.definitions.size() == (isParameter(id) ? 0 : 1);
}

bool BodyIndex::dominates(Position earlier, Position later) const {
  if (earlier.block == later.block) return earlier <= later;
  return !llvm::binary_search(between(earlier, later), Position{BlockId(0)});
}

std::vector<Position> BodyIndex::between(Position start, ArrayRef<Position> ends) const {
  return walk(ends, start, Direction::Backward);
}

std::vector<Position> BodyIndex::after(Position start, ArrayRef<Position> stops) const {
  return walk(start, stops, Direction::Forward);
}

SmallVector<Position, 2> BodyIndex::neighboursOf(Position at, Direction direction) const {
  if (direction == Direction::Backward) {
    if (at.index > 0) return {{at.block, at.index - 1}};
    return llvm::map_to_vector<2>(predecessors_[at.block], [&](BlockId id) { return endOf(id); });
  }
  if (at != endOf(at.block)) return {{at.block, at.index + 1}};
  return llvm::map_to_vector<2>(body_.blocks[at.block].successors(),
                                [](BlockId id) { return Position{id}; });
}

/// All that is one step or more away from `from`, by a path with none of `stops` on it.
std::vector<Position> BodyIndex::walk(ArrayRef<Position> from, ArrayRef<Position> stops,
                                      Direction direction) const {
  DenseSet<std::pair<BlockId, uint32_t>> seen;
  for (Position stop : stops) seen.insert({stop.block, stop.index});
  std::vector<Position> found;
  for (SmallVector<Position> waiting(from); !waiting.empty();) {
    for (Position next : neighboursOf(waiting.pop_back_val(), direction)) {
      if (!seen.insert({next.block, next.index}).second) continue;
      found.push_back(next);
      waiting.push_back(next);
    }
  }
  llvm::sort(found);
  return found;
}

SmallVector<Loop, 2> BodyIndex::loopsAround(BlockId id) const {
  return llvm::filter_to_vector<2>(
      loops_, [&](const Loop& loop) { return loop.header <= id && id <= loop.latch; });
}

size_t sizeOf(const ir::Body& body) {
  size_t size = 0;
  for (const ir::Block& block : body.blocks) size += block.instructions.size();
  return size;
}

} // namespace glen::opt
