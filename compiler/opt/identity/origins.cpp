#include "opt/identity/origins.h"

namespace glen::opt {

using ir::Instruction;
using ir::LocalId;
using ir::Op;

SmallVector<LocalId, 2> Origins::parameters() const {
  SmallVector<LocalId, 2> found;
  for (unsigned bit : bits_)
    if (bit >= FirstLocalBit && bit % 2 == 1) found.emplace_back((bit - FirstLocalBit) / 2);
  return found;
}

/// Any two parameters may lead to the same object, and so may a parameter and a stored pointer.
bool Origins::overlaps(const Origins& other, const Origins& escaped) const {
  if (includesRoaming() || other.includesRoaming() || bits_.intersects(other.bits_)) return true;
  if (includesStored() && other.bits_.intersects(escaped.bits_)) return true;
  if (other.includesStored() && bits_.intersects(escaped.bits_)) return true;
  return includesOutside() && other.includesOutside();
}

OriginAnalysis::OriginAnalysis(const IdentityFacts& facts, const mono::Instance& function,
                               Summary& summary)
    : facts_(facts), types_(facts.module.types), body_(*function.body), summary_(summary),
      origins_(body_.locals.size()) {
  for (LocalId id : body_.locals.ids()) {
    if (id.index < function.signature.parameters.size()) add(id, Origins::behind(id));
    if (reachOf(id).pointees.intersects(facts.roaming)) add(id, Origins::roaming());
  }
  while (std::exchange(hasGrown_, false))
    for (const ir::Block& block : body_.blocks)
      for (const Instruction& instruction : block.instructions) visit(instruction);
}

Origins OriginAnalysis::of(const ir::Place& place) const {
  ir::TypeId base = body_.locals[place.base].type;
  bool isBehindPointer = types_.isIndirect(place, body_) && !types_.isObject(base);
  return isBehindPointer ? origins_[place.base] : Origins::under(place.base);
}

void OriginAnalysis::add(LocalId id, const Origins& origins) {
  if (reachOf(id).pointerCount > 0) hasGrown_ |= origins_[id].add(origins);
}

void OriginAnalysis::visit(const Instruction& instruction) {
  const ir::Place& place = instruction.place;
  switch (instruction.op) {
    case Op::Read: return load(instruction.result, place, /*borrows=*/true);
    case Op::Move:
    case Op::Take: return load(instruction.result, place, /*borrows=*/false);
    case Op::RefOf:
      // The local is memory from now on, since the `ref` can read and write it.
      if (!types_.isIndirect(place, body_)) {
        noteStored(place.base);
        add(place.base, Origins::stored());
      }
      return add(instruction.result, of(place));
    case Op::Exchange: load(instruction.result, place, /*borrows=*/false); [[fallthrough]];
    case Op::Init:
    case Op::Assign:
      if (types_.isIndirect(place, body_)) return noteStored(instruction.operand());
      return add(place.base, origins_[instruction.operand()]);
    case Op::Construct:
      if (types_.isObject(body_.locals[instruction.result].type)) {
        for (LocalId operand : instruction.operands) noteStored(operand);
        return;
      }
      [[fallthrough]];
    case Op::View:
    case Op::Upcast:
    case Op::Downcast:
    case Op::Retype:
      for (LocalId operand : instruction.operands) {
        add(instruction.result, origins_[operand]);
        if (instruction.op != Op::Construct && types_.isObject(body_.locals[operand].type))
          add(instruction.result, Origins::under(operand));
      }
      return;
    case Op::Call:
    case Op::Drop:
      if (mono::CallNode started = facts_.graph.startedBy(instruction, body_))
        visitCall(instruction, facts_.summaries[started]);
      return;
    case Op::Return: return noteReturned(instruction.operand());
    case Op::Constant:
    case Op::Global:
    case Op::SizeValue:
    case Op::Compute:
    case Op::Convert:
    case Op::Release:
    case Op::End:
    case Op::Retain:
    case Op::Tag:
    case Op::CheckLive:
    case Op::CheckIndex:
    case Op::CheckUnlent:
    case Op::Length:
    case Op::StackAlloc:
    case Op::StackFree:
    case Op::IsInstance:
    case Op::Isolate:
    case Op::Open:
    case Op::Close:
    case Op::Jump:
    case Op::Branch:
    case Op::Unreachable: return;
  }
}

void OriginAnalysis::load(LocalId result, const ir::Place& place, bool borrows) {
  if (reachOf(result).pointerCount == 0) return;
  const Reach& loaded = facts_.reach.of(types_.typeOf(place, body_));
  if (borrows && !loaded.owned.empty()) add(result, of(place));
  if (loaded.pointerCount > 0)
    add(result, types_.isIndirect(place, body_) ? Origins::stored() : origins_[place.base]);
}

void OriginAnalysis::visitCall(const Instruction& call, const Summary& callee) {
  for (auto [operand, parameter] : llvm::zip(call.operands, callee.parameters)) {
    if (parameter.isStored) noteStored(operand, parameter.storedPointees);
    if (parameter.isReturned && call.result) add(call.result, origins_[operand]);
  }
  if (callee.returnsStored && call.result) add(call.result, Origins::stored());
  if (callee.returnsRoaming && call.result) add(call.result, Origins::roaming());
}

void OriginAnalysis::noteStored(LocalId holder, const ObjectTypes& pointees) {
  const Origins& origins = origins_[holder];
  if (origins.empty()) return;
  escaped_.add(origins);
  if (origins.includesRoaming()) strayed_ |= pointees;
  for (LocalId parameter : origins.parameters()) {
    summary_.parameters[parameter.index].isStored = true;
    summary_.parameters[parameter.index].storedPointees |= pointees;
  }
}

void OriginAnalysis::noteReturned(LocalId value) {
  const Origins& origins = origins_[value];
  summary_.returnsStored |= origins.includesStored();
  summary_.returnsRoaming |= origins.includesRoaming();
  for (LocalId parameter : origins.parameters())
    summary_.parameters[parameter.index].isReturned = true;
}

} // namespace glen::opt
