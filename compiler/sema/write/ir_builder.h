// Writes a body's instructions, and keeps track of what is in scope where.
#pragma once

#include "ir/program.h"
#include "support/limits.h"
#include <map>

namespace glen::sema {

/// Code that cannot be reached is not written, so every block of the result is reachable.
class IrBuilder {
public:
  /// A block that may not have begun yet.
  using Label = Id<struct LabelTag>;

  explicit IrBuilder(ir::Program& program);
  ir::Body finish();

  ir::Local& local(ir::LocalId id) { return body_.locals[id]; }
  const ir::Body& body() const { return body_; }
  /// Makes a local that is in no scope yet.
  ir::LocalId addLocal(ir::TypeId type, Location location);

  void emit(const ir::Instruction& instruction, ArrayRef<ir::LocalId> operands = {});
  /// Emits an instruction whose result is a temporary of the current statement.
  ir::LocalId emitValue(ir::TypeId type, ir::Instruction instruction,
                        ArrayRef<ir::LocalId> operands = {});

  Label addLabel() { return labels_.add({}); }
  void begin(Label label);
  void jump(Label target, Location location);
  void branch(ir::LocalId condition, Label then, Label otherwise, Location location);
  void enterLoop() { ++loopDepth_; }
  void leaveLoop() { --loopDepth_; }

  // Scopes. A local is ended where its scope or statement is, unless something has consumed it.

  size_t scopeCount() const { return scopes_.size(); }
  void pushScope(bool isPure, Location location);
  void popScope(Location location);
  /// Ends all scopes but the first `count` for an early exit, which `exit` then emits.
  void unwind(size_t count, Location location, llvm::function_ref<void()> exit);
  /// Puts a variable in the innermost scope.
  void addVariable(ir::LocalId id);
  /// The same for the cell that holds a plain variable, which outlasts the scope's drops as that
  /// variable would.
  void addCellOfPlainVariable(ir::LocalId id);
  /// Has a variable end with its scope even if it needs no drop, so that its moves are followed.
  void followMoves(ir::LocalId id);
  /// `write` emits what runs at each exit of the innermost scope from now on, among its drops.
  void defer(std::function<void()> write, Location location);
  /// How long an opening lasts, unless `closeOpenings` or `closeCallOpenings` comes first.
  enum class OpenFor : uint8_t { Call, Statement, Block };
  /// `opened` is the result of an `Open`.
  void addOpening(ir::LocalId opened, ir::Permission permission, OpenFor extent);
  /// Ends the openings since `start`, and the temporaries since the first of them, but for `kept`.
  void closeOpenings(size_t start, ir::LocalId kept, Location location);
  /// Ends the openings since `start` that are for a call.
  void closeCallOpenings(size_t start, Location location);
  void addTemporary(ir::LocalId id);
  /// Keeps a temporary's storage until the end of its statement, even when its value is consumed.
  void pinTemporary(ir::LocalId id) { states_[id] = State::Pinned; }
  void consume(ir::LocalId id);
  /// Ends a temporary before its statement does.
  void endNow(ir::LocalId id, Location location);
  /// The span's memory lasts until the innermost scope has dropped everything else.
  void addStackMemory(ir::LocalId span);

  /// Once this is true, the body is not whole.
  bool hasTooManyDrops() const { return exitDropCount_ > limits::DropsInFunction; }

  size_t beginStatement() const { return entries_.size(); }
  /// Ends the statement's temporaries, unless it declared a reference or a view.
  void endStatement(size_t start, Location location);

private:
  enum class State : uint8_t {
    Temporary,
    Pinned,
    Variable,
    FollowedVariable,
    Consumed,
    Deferred,
    Opening
  };

  struct Opening {
    ir::LocalId opened;
    ir::Permission permission;
    OpenFor extent;
  };

  struct Scope {
    size_t firstEntry = 0;
    ir::Lifetime lifetime = 0;
    ir::PureBlockId outerPureBlock;
    SmallVector<ir::LocalId, 1> stackMemory;
    SmallVector<ir::LocalId, 4> variables;
    /// Those of the variables that end after all its entries.
    SmallVector<ir::LocalId, 1> plainCells;
  };

  struct LabelState {
    ir::BlockId block;
    bool isReachable = false;
  };

  void emitEnd(ir::LocalId id, Location location);
  bool isOpenFor(ir::LocalId id, OpenFor extent) const {
    return states_[id] == State::Opening && openings_.at(id).extent == extent;
  }
  void emitScopeExit(const Scope& scope, size_t endEntry, Location location);
  void leave(ir::LocalId id) { local(id).scopeEnd = ir::LocalId(body_.locals.size()); }
  ir::BlockId aim(Label label);

  ir::Program& program_;
  ir::Body body_;
  IdVector<Label, LabelState> labels_;
  /// Absent where code cannot be reached.
  ir::BlockId current_;
  /// The current block so far. Blocks are copied from here, so that none has room to spare.
  SmallVector<ir::Instruction, 32> pending_;
  unsigned loopDepth_ = 0;
  size_t exitDropCount_ = 0;
  ir::PureBlockId pureBlock_;
  ir::Lifetime nextLifetime_ = ir::CallerLifetime + 1;
  SmallVector<Scope> scopes_;
  /// The locals in scope that need a drop or are views, oldest first.
  std::vector<ir::LocalId> entries_;
  IdVector<ir::LocalId, State> states_;
  /// Each has a local of no type, which marks its place among the entries.
  std::map<ir::LocalId, std::function<void()>> deferred_;
  /// These have such a local too.
  DenseMap<ir::LocalId, Opening> openings_;
};

} // namespace glen::sema
