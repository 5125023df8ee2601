// One call in progress: its locals, the views that were taken of them, and its open pure blocks.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

class Frame {
public:
  /// `scope` is the freezer's scope for this call, and `machine.site` is the call's position.
  Frame(Machine& machine, ir::FunctionId id, Freezer::ScopeId scope, ArrayRef<Value> arguments);
  /// Ends what is left of the locals, once the function has returned.
  void leave();

  /// Brings the position, the open pure blocks and the lifetimes of locals up to `instruction`.
  void advanceTo(const ir::Instruction& instruction);

  const Shape& shapeOf(ir::LocalId id) const { return *layout_.locals[id].shape; }
  ir::TypeId typeOf(ir::LocalId id) const { return shapeOf(id).type; }
  /// The storage of a local, with no check.
  Scalars scalarsOf(ir::LocalId id) {
    return Scalars(scalars_).slice(layout_.locals[id].offset, shapeOf(id).size);
  }

  /// The value of a local, which must have one.
  ArrayRef<Scalar> valueOf(ir::LocalId id);
  /// The same, for a local that is one scalar.
  const Scalar& scalarOf(ir::LocalId id) { return scalarsOf(id).front(); }
  /// Gives the value of a local, and leaves it unset.
  Value moveOut(ir::LocalId id);
  /// Begins a new life of a local. Views of an earlier one are dead.
  void define(ir::LocalId id, ArrayRef<Scalar> value);
  /// Stops the run if the local's storage is frozen.
  void checkWrite(ir::LocalId id);
  /// A pointer to the local's storage, for the view that is being defined as `view`.
  Pointer addressOf(ir::LocalId id, ir::LocalId view);

  Machine& machine;
  const mono::Instance& function;
  const ir::Body& body;
  const FunctionRules& rules;

private:
  struct ViewedLocal {
    ir::LocalId id;
    AllocationId allocation;
    /// As `Local::scopeEnd`. Absent if only a new life or the return ends this one.
    ir::LocalId scopeEnd;
  };

  struct OpenBlock {
    ir::PureBlockId id;
    Freezer::ScopeId scope;
    Epoch birth;
  };

  void markReadOnlyParameters();
  bool isOpen(ir::PureBlockId id) const;
  void enterPureBlock(ir::PureBlockId id);
  Epoch birthOf(ir::LocalId id) const;
  void endViewedLocals(llvm::function_ref<bool(const ViewedLocal&)> hasEnded);
  void holdTargetIfMarked(ir::LocalId id);

  const FrameLayout& layout_;
  Location callerSite_;
  std::vector<Scalar> scalars_;
  SmallVector<ViewedLocal, 2> viewed_;
  /// Found when the first local is viewed. The locals that instantiation adds come after it.
  ir::LocalId lastScopeEnd_{0};
  /// By depth. The first stands for the function's body, and has no id.
  SmallVector<OpenBlock, 2> openBlocks_;
};

} // namespace glen::interpreter
