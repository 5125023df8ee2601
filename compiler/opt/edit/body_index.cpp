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

std::vector<Position> BodyIndex::between(Position start, ArrayRef<Position> ends) const {
  // A walk backwards from the ends, which stops at `start`.
  DenseSet<std::pair<BlockId, uint32_t>> seen;
  std::vector<Position> found;
  for (SmallVector<Position> waiting(ends); !waiting.empty();) {
    auto reach = [&](Position earlier) {
      if (earlier == start || !seen.insert({earlier.block, earlier.index}).second) return;
      found.push_back(earlier);
      waiting.push_back(earlier);
    };
    Position at = waiting.pop_back_val();
    if (at.index > 0) {
      reach({at.block, at.index - 1});
      continue;
    }
    for (BlockId id : predecessors_[at.block])
      reach({id, static_cast<uint32_t>(body_.blocks[id].instructions.size() - 1)});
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
