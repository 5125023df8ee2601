// From checked expressions to the IR: fixes the order of evaluation, and puts a check at every use.
#pragma once

#include "sema/tree/expr.h"
#include "sema/write/ir_builder.h"

namespace glen::sema {

/// A place whose operands are evaluated. Its checks are made only when it is accessed, since
/// anything that is evaluated in between could undo them.
struct PendingPlace {
  struct IndexCheck {
    ir::LocalId index;
    /// A fixed array's or vector's size; absent for the length of the base.
    TypeId size;
    Location location;
  };

  ir::LocalId base;
  SmallVector<ir::Projection, 4> projections;
  SmallVector<IndexCheck, 1> indexChecks;
  /// Where it goes through its base to what that points to, if it does.
  Location indirection;
  /// The base is a list, and the projections start from its array.
  bool isInList = false;
};

class BodyWriter {
public:
  BodyWriter(Context& context, const TypedBody& body)
      : context_(context), program_(context.program), types_(context.types), typed_(body),
        function_(program_.functions[body.function]), builder_(program_) {}

  std::optional<ir::Body> run();

private:
  using LocalId = ir::LocalId;
  using Op = ir::Op;
  using Label = IrBuilder::Label;

  struct LoopTargets {
    Label step;
    Label exit;
    size_t scopeCount;
  };

  struct AttemptTarget {
    Label otherwise;
    size_t scopeCount;
  };

  // Variables (places.cpp).

  LocalId addLocal(const Variable& variable, TypeId type);
  void bringIntoScope(const Variable& variable);
  void declare(Variable& variable, LocalId value);
  /// Where this function keeps the variable, or its cell, or its `ref` to it.
  PendingPlace storageOf(Variable* variable);
  PendingPlace placeOf(Variable* variable, Location location);
  LocalId writeLambda(Expr* expr);

  // Places (places.cpp).

  PendingPlace writePlace(Expr* expr);
  LocalId writeTemporary(Expr* expr);
  PendingPlace writeElement(Expr* expr);
  /// Emits the checks of a place, which must be accessed next.
  ir::Place check(PendingPlace place);
  void checkLive(LocalId value, Location location);
  LocalId access(Op op, TypeId type, const PendingPlace& place, Location location,
                 ir::Detail detail = {});
  LocalId read(const PendingPlace& place, Location location);
  LocalId writeAccess(Expr* expr);
  LocalId moveOutOfCell(Expr* variable);
  LocalId writeStore(Expr* expr);

  // Values (writer.cpp).

  /// The local that `expr` reads, if it reads a whole one whose value never changes.
  LocalId steadyLocal(Expr* expr);
  /// Gives a local to go through: a reference, a view, or the owner itself.
  LocalId writePointer(Expr* expr);
  /// Gives a value that will only be looked at, and so needs no copy of its own.
  LocalId writeLent(Expr* expr);
  /// Gives a value that may be consumed.
  LocalId writeValue(Expr* expr);
  LocalId writeByKind(Expr* expr);
  LocalId constant(const ir::Constant& value, TypeId type, Location location);
  LocalId sizeValue(TypeId size, Location location);
  LocalId writeInstruction(Expr* expr);
  void prepareCall(Expr* call, ArrayRef<LocalId> operands);

  // Control flow (control.cpp).

  LocalId writeCompound(Expr* expr);
  /// Evaluates `expr`, and gives its value to `result` if there is one.
  void writeInto(Expr* expr, LocalId result);
  void writeBlock(Expr* block, LocalId result);
  void writeScoped(Expr* expr, LocalId result, Label next);
  void writeIf(Expr* expr, LocalId result);
  void writeAttempt(Expr* expr, LocalId result);
  void writeFail(Expr* expr);
  void writeDefer(Expr* expr);
  void writeLoop(Expr* expr);
  void writeLoopExit(Expr* expr);
  void writeReturn(Expr* expr);

  Context& context_;
  ir::Program& program_;
  ir::Types& types_;
  const TypedBody& typed_;
  const ir::Function& function_;
  IrBuilder builder_;
  /// The one value of type `void`.
  LocalId void_;
  SmallVector<LoopTargets> loops_;
  SmallVector<AttemptTarget> attempts_;
};

} // namespace glen::sema
