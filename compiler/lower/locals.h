// Where each local of a body is kept: as its leaves if it is written once and never needs an
// address, and otherwise in a slot.
#pragma once

#include "lower/memory.h"

namespace glen::lower {

class Locals {
public:
  Locals(Emitter& emitter, const ir::Body& body);

  /// Gives the local a slot, whatever its uses. This must come before it is defined.
  void keepInMemory(ir::LocalId id) { states_[id].needsAddress = true; }
  void define(ir::LocalId id, const Value& value);
  /// Gives `id` the value of `initial` as its first.
  void initialize(ir::LocalId id, ir::LocalId initial);

  ir::TypeId typeOf(ir::LocalId id) const { return body_.locals[id].type; }
  Value valueOf(ir::LocalId id);
  ValueId scalarOf(ir::LocalId id) { return valueOf(id).front(); }
  /// The cell that an owner, a reference or a shared value points to.
  ValueId cellBehind(ir::LocalId id);
  /// Absent for a local that is only its leaves.
  ValueId slotOf(ir::LocalId id) const { return states_[id].slot; }
  bool isModified(ir::LocalId id) const { return states_[id].isModified; }

private:
  struct State {
    ValueId slot;
    Value leaves;
    /// Set for a variable whose cell was found where it was defined.
    ValueId cell;
    ir::BlockId definedIn;
    uint32_t initializations = 0;
    uint32_t uses = 0;
    /// Nothing else lives in its slot.
    bool hasOwnMemory = false;
    bool isUsedInOtherBlock = false;
    bool needsAddress = false;
    bool isModified = false;
  };

  void classify(const ir::Instruction& instruction, ir::BlockId block);
  bool travelsInMemory(ir::LocalId id) { return emitter_.representationOf(typeOf(id)).isInMemory; }

  Emitter& emitter_;
  const ir::Body& body_;
  IdVector<ir::LocalId, State> states_;
};

} // namespace glen::lower
