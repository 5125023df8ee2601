#include "lower/locals.h"

#include "lower/heap.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::lower {

using ir::LocalId;
using ir::Op;

Locals::Locals(Emitter& emitter, const ir::Body& body)
    : emitter_(emitter), body_(body), states_(body.locals.size()) {
  for (ir::BlockId block : body.blocks.ids())
    for (const ir::Instruction& instruction : body.blocks[block].instructions)
      classify(instruction, block);
}

void Locals::classify(const ir::Instruction& instruction, ir::BlockId block) {
  Op op = instruction.op;
  LocalId defined = op == Op::Init ? instruction.place.base : instruction.result;
  if (defined) states_[defined].definedIn = block;
  ir::forEachUse(instruction, [&](LocalId id) {
    states_[id].uses += id == defined ? 0 : 1;
    states_[id].isUsedInOtherBlock |= states_[id].definedIn != block;
  });
  if (op == Op::Call || op == Op::Construct) states_[instruction.result].hasOwnMemory = true;

  LocalId base = instruction.place.base;
  if (!base) return;
  ir::Types& types = emitter_.types;
  mono::Placements& placements = emitter_.context.placements;
  if (types.isIndirect(instruction.place, body_) && !placements.isValue(typeOf(base))) return;
  State& local = states_[base];
  bool lendsObject = (op == Op::Read || op == Op::RefOf) &&
                     placements.holdsValueObject(typeOf(base)) &&
                     placements.holdsValueObject(types.typeOf(instruction.place, body_));
  bool lendsForWriting = op == Op::RefOf && types.is(typeOf(instruction.result), ir::TypeKind::Ref);
  local.isModified |= op == Op::Assign || op == Op::Exchange || lendsForWriting || lendsObject;
  local.needsAddress |=
      local.isModified || !instruction.place.isLocal() || op == Op::RefOf || op == Op::Tag;
  if (op == Op::Init) local.needsAddress |= ++local.initializations > 1;
}

Value Locals::valueOf(LocalId id) {
  return states_[id].slot ? peek(emitter_, {states_[id].slot, typeOf(id)}) : states_[id].leaves;
}

ValueId Locals::cellBehind(LocalId id) {
  if (states_[id].cell) return states_[id].cell;
  return cellOf(emitter_, scalarOf(id), emitter_.types.unborrowed(typeOf(id)));
}

void Locals::define(LocalId id, const Value& value) {
  State& local = states_[id];
  // A large value that is never changed stays where it is, since its source is not changed either.
  if (travelsInMemory(id) && !local.isModified && local.initializations == 0) {
    local.slot = value.front();
  } else if (local.needsAddress || travelsInMemory(id)) {
    if (!local.slot) local.slot = addSlot(emitter_, typeOf(id), body_.locals[id].name).pointer;
    // An object may be moved here while it is frozen, and then this does write frozen data.
    bool mayBeFrozen = emitter_.context.placements.holdsValueObject(typeOf(id));
    llvm::SaveAndRestore scopes(emitter_.openScopes,
                                mayBeFrozen ? ScopeListId() : emitter_.openScopes);
    store(emitter_, value, {local.slot, typeOf(id)});
  } else {
    local.leaves = value;
    // The cell is then known to be readable from here on, so a load from it may leave a loop even
    // if it runs only under a condition.
    if (emitter_.context.options.optimizes && body_.locals[id].name &&
        emitter_.types.pointsToObject(typeOf(id)) &&
        !emitter_.context.placements.isValue(typeOf(id)))
      local.cell = cellOf(emitter_, value.front(), emitter_.types.unborrowed(typeOf(id)));
  }
}

/// A large value that was made only to be this local's first stays in the memory it was made in.
/// One use in another block may run many times, as in a loop, so it must not change that memory.
void Locals::initialize(LocalId id, LocalId initial) {
  const State& source = states_[initial];
  bool takesOver = source.hasOwnMemory && !source.isUsedInOtherBlock;
  bool adopts = source.slot && travelsInMemory(id) && source.uses == 1 &&
                states_[id].initializations == 1 && (takesOver || !states_[id].isModified);
  if (!adopts) return define(id, valueOf(initial));
  states_[id].slot = source.slot;
  states_[id].hasOwnMemory = takesOver;
}

} // namespace glen::lower
