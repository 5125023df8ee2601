// Inserts code, which may have blocks of its own, into a body.
#pragma once

#include "mono/module.h"
#include "opt/edit/body_index.h"

namespace glen::opt {

/// The new code goes before one instruction, and is in its pure block. Positions before that one
/// stay valid, so several splices of a body go from last to first.
class Splice {
public:
  Splice(mono::Module& module, ir::Body& body, Position before);

  /// Puts the rest of the old block after the new code, and the blocks in source order.
  void finish() &&;

  ir::LocalId addLocal(ir::TypeId type);
  void add(ir::Instruction instruction, ArrayRef<ir::LocalId> operands = {});
  /// Adds an instruction that has a result, for which it makes a local unless it has one.
  ir::LocalId compute(ir::TypeId type, ir::Instruction instruction,
                      ArrayRef<ir::LocalId> operands = {});

  ir::LocalId integer(uint64_t value, ir::TypeId type = ir::IntType);
  /// That of a number or a `bool`.
  ir::LocalId zero(ir::TypeId type);
  /// A copy of what is in `place`, with a count of its own if it needs one.
  ir::LocalId read(ir::Place place, ir::LocalId result = {});
  void dropIfNeeded(ir::LocalId value);
  /// Adds one to a counter.
  void increment(ir::LocalId counter);

  /// Blocks are placed in the order in which they begin.
  ir::BlockId addBlock(bool isInNewLoop = false);
  void begin(ir::BlockId id);
  void jump(ir::BlockId target) { add({.op = ir::Op::Jump, .targets = {target}}); }
  void branch(ir::LocalId condition, ir::BlockId ifTrue, ir::BlockId ifFalse) {
    add({.op = ir::Op::Branch, .targets = {ifTrue, ifFalse}}, condition);
  }

  /// That of the instructions which are added with none.
  Location location;

private:
  mono::Module& module_;
  ir::Body& body_;
  size_t oldBlockCount_;
  ir::PureBlockId pureBlock_;
  /// The block that was split, and then the new ones that have begun.
  SmallVector<ir::BlockId> begun_;
  std::vector<ir::Instruction> rest_;
};

} // namespace glen::opt
