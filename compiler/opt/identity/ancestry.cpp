#include "opt/identity/ancestry.h"

#include "ir/live_variables.h"

namespace glen::opt {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

Ancestry::Ancestry(const IdentityFacts& facts, const ir::Body& body)
    : facts_(facts), types_(facts.module.types), body_(body),
      mayChange_(ir::findExposedLocals(types_, body)), originals_(body.locals.size()),
      parents_(body.locals.size()) {
  IdVector<LocalId, bool> isInitialized(body.locals.size(), false);
  for (const ir::Block& block : body.blocks) {
    for (const Instruction& instruction : block.instructions) {
      LocalId base = instruction.place.base;
      bool sets = instruction.op == Op::Assign || instruction.op == Op::Exchange;
      if (sets && !types_.isIndirect(instruction.place, body)) mayChange_[base] = true;
      if (instruction.op != Op::Init) continue;
      if (isInitialized[base]) mayChange_[base] = true;
      isInitialized[base] = true;
    }
  }
  for (const ir::Block& block : body.blocks)
    for (const Instruction& instruction : block.instructions) visit(instruction);
}

bool Ancestry::isAtOrAbove(LocalId upper, LocalId lower) const {
  for (LocalId id = originalOf(lower); id; id = parents_[id])
    if (id == originalOf(upper)) return isSteadyPath(id);
  return false;
}

/// The references in a snapshot of owners lead to siblings.
bool Ancestry::isSteadyPath(LocalId id) const {
  ir::TypeId type = body_.locals[id].type;
  if (mayChange_[id] || !types_.isCopyable(type)) return false;
  return facts_.reach.of(type).pointerCount == 1 ||
         (types_.is(type, ir::TypeKind::Borrow) &&
          !facts_.reach.of(types_[type].element()).owned.empty() &&
          facts_.reach.of(types_[type].element()).pointerCount == 0);
}

void Ancestry::visit(const Instruction& instruction) {
  const ir::Place& place = instruction.place;
  if (instruction.op == Op::Init) return copy(place.base, instruction.operand());
  if (instruction.op == Op::Call) return visitCall(instruction);
  if (llvm::is_contained({Op::View, Op::Upcast, Op::Downcast}, instruction.op))
    return derive(instruction.result, instruction.operand());
  if (instruction.op != Op::Read && instruction.op != Op::Move && instruction.op != Op::RefOf)
    return;
  if (!types_.isIndirect(place, body_)) {
    if (instruction.op == Op::RefOf) return;
    return place.isLocal() ? copy(instruction.result, place.base)
                           : derive(instruction.result, place.base);
  }
  bool loadsPointer =
      instruction.op != Op::RefOf && facts_.reach.of(types_.typeOf(place, body_)).pointerCount > 0;
  if (!loadsPointer) derive(instruction.result, place.base);
}

void Ancestry::visitCall(const Instruction& call) {
  const Summary& callee = facts_.summaryOf(call.detail.callee().function);
  if (callee.returnsStored || callee.returnsRoaming) return;
  SmallVector<LocalId, 2> sources;
  for (auto [operand, parameter] : llvm::zip(call.operands, callee.parameters))
    if (parameter.isReturned && facts_.reach.of(body_.locals[operand].type).pointerCount > 0)
      sources.push_back(operand);
  if (sources.size() == 1) derive(call.result, sources.front());
}

void Ancestry::derive(LocalId id, LocalId from) {
  if (!mayChange_[id] && isSteadyPath(from)) parents_[id] = originalOf(from);
}

void Ancestry::copy(LocalId id, LocalId from) {
  if (!mayChange_[id] && isSteadyPath(from)) originals_[id] = originalOf(from);
}

} // namespace glen::opt
