#include "opt/edit/splice.h"

namespace glen::opt {

using ir::BlockId;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

Splice::Splice(mono::Module& module, ir::Body& body, Position before)
    : module_(module), body_(body), oldBlockCount_(body.blocks.size()), begun_{before.block} {
  std::vector<Instruction>& instructions = body.blocks[before.block].instructions;
  llvm::append_range(rest_, llvm::drop_begin(instructions, before.index));
  instructions.resize(before.index);
  location = rest_.front().location;
  pureBlock_ = rest_.front().pureBlock;
}

void Splice::finish() && {
  llvm::append_range(body_.blocks[begun_.back()].instructions, rest_);
  IdVector<BlockId, ir::Block> ordered;
  IdVector<BlockId, BlockId> renumbered(body_.blocks.size());
  auto place = [&](BlockId id) { renumbered[id] = ordered.add(std::move(body_.blocks[id])); };
  for (size_t index : llvm::seq(oldBlockCount_)) {
    if (BlockId(index) == begun_.front())
      llvm::for_each(begun_, place);
    else
      place(BlockId(index));
  }
  for (ir::Block& block : ordered)
    for (BlockId& target : block.instructions.back().targets)
      if (target) target = renumbered[target];
  body_.blocks = std::move(ordered);
}

LocalId Splice::addLocal(ir::TypeId type) {
  module_.isHeld.grow(type) = 1;
  return body_.locals.add({.type = type, .location = location, .pureBlock = pureBlock_});
}

void Splice::add(Instruction instruction, ArrayRef<LocalId> operands) {
  if (!instruction.location) instruction.location = location;
  instruction.pureBlock = pureBlock_;
  instruction.operands = module_.program.arena.copy(operands);
  body_.blocks[begun_.back()].instructions.push_back(instruction);
}

LocalId Splice::compute(ir::TypeId type, Instruction instruction, ArrayRef<LocalId> operands) {
  if (!instruction.result) instruction.result = addLocal(type);
  add(instruction, operands);
  return instruction.result;
}

LocalId Splice::integer(uint64_t value, ir::TypeId type) {
  const ir::Constant* constant = module_.program.arena.make(
      ir::Constant{.kind = ir::Constant::Kind::Integer, .integer = value});
  return compute(type, {.op = Op::Constant, .detail = constant});
}

LocalId Splice::zero(ir::TypeId type) {
  static constexpr ir::Constant FloatZero{.kind = ir::Constant::Kind::Float};
  if (!module_.types[type].isFloat()) return integer(0, type);
  return compute(type, {.op = Op::Constant, .detail = &FloatZero});
}

LocalId Splice::read(ir::Place place, LocalId result) {
  ir::TypeId type = module_.types.borrow(module_.types.typeOf(place, body_));
  place.projections = module_.program.arena.copy(place.projections);
  LocalId copy = compute(type, {.op = Op::Read, .result = result, .place = place});
  if (module_.types.needsDrop(type)) add({.op = Op::Retain}, copy);
  return copy;
}

void Splice::dropIfNeeded(LocalId value) {
  if (module_.types.needsDrop(body_.locals[value].type)) add({.op = Op::Drop}, value);
}

void Splice::increment(LocalId counter) {
  LocalId next = compute(ir::IntType, {.op = Op::Compute, .detail = ir::Operation::Increment},
                         read({counter}));
  add({.op = Op::Assign, .place = {counter}}, next);
}

BlockId Splice::addBlock(bool isInNewLoop) {
  return body_.blocks.add({.isInLoop = isInNewLoop || body_.blocks[begun_.front()].isInLoop});
}

void Splice::begin(BlockId id) { begun_.push_back(id); }

} // namespace glen::opt
