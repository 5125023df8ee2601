// From checked expressions to the IR: fixes the order of evaluation, and puts a check at every use.
#include "sema/expr.h"
#include "sema/ir_builder.h"
#include "support/limits.h"

namespace glen::sema {
namespace {

using ir::LocalId;
using ir::Op;
using ir::Projection;
using Label = IrBuilder::Label;

/// A place whose operands are evaluated. Its checks are made only when it is accessed, since
/// anything that is evaluated in between could undo them.
struct PendingPlace {
  struct IndexCheck {
    LocalId index;
    /// A fixed array's or vector's size; absent for the length of the base.
    TypeId size;
    Location location;
  };

  LocalId base;
  SmallVector<Projection, 4> projections;
  SmallVector<IndexCheck, 1> indexChecks;
  /// Where it goes through its base to what that points to, if it does.
  Location indirection;
  /// The base is a list, and the projections start from its array.
  bool isInList = false;
};

class Lowerer {
public:
  Lowerer(Context& context, const TypedBody& body)
      : context_(context), program_(context.program), types_(context.types), typed_(body),
        function_(program_.functions[body.function]), builder_(program_) {}

  std::optional<ir::Body> run() {
    builder_.pushScope(/*isPure=*/false, function_.location);
    for (Variable* parameter : typed_.parameters)
      parameter->local = addLocal(*parameter, parameter->type);
    void_ = constant({}, ir::VoidType, function_.location);
    for (Variable* parameter : typed_.parameters) {
      if (parameter->isShared())
        declare(*parameter, parameter->local);
      else
        builder_.addVariable(parameter->local);
    }
    lowerValue(typed_.root);
    builder_.popScope(function_.location);
    if (!builder_.hasTooManyDrops()) return builder_.finish();
    context_.diagnostics
        .error(ErrorKind::LimitSize, function_.location,
               format("the exits of this function drop more than {0} values in all",
                      limits::DropsInFunction))
        .help("split it, or put groups of its locals in a `block { }`");
    return std::nullopt;
  }

private:
  struct LoopTargets {
    Label step;
    Label exit;
    size_t scopeCount;
  };

  // Variables.

  LocalId addLocal(const Variable& variable, TypeId type) {
    LocalId id = builder_.addLocal(type, variable.location);
    builder_.local(id).name = variable.name;
    builder_.local(id).isScoped = variable.isScoped;
    builder_.local(id).regions = type == variable.type ? variable.regions : nullptr;
    return id;
  }

  void declare(Variable& variable, LocalId value) {
    TypeId type = variable.type;
    if (variable.isShared()) {
      type = types_.instance(context_.library.sharedLocal, type);
      ir::Instruction box{.op = Op::Construct, .location = variable.location};
      box.callee = program_.arena.make(
          ir::Callee{.function = types_.nominalOf(type)->variants.front().constructor,
                     .typeArguments = types_[type].arguments});
      value = builder_.emitValue(type, box, value);
    }
    variable.local = addLocal(variable, type);
    builder_.emit({.op = Op::Init, .location = variable.location, .place = {variable.local, {}}},
                  value);
    builder_.addVariable(variable.local);
  }

  /// Where this function keeps the variable, or its cell, or its `ref` to it.
  PendingPlace storageOf(Variable* variable) {
    if (variable->owner == typed_.function) return {variable->local};
    auto isIt = [&](const Lambda::Capture& capture) { return capture.variable == variable; };
    auto index = static_cast<uint32_t>(llvm::find_if(typed_.lambda->captures, isIt) -
                                       typed_.lambda->captures.begin());
    return {typed_.parameters.front()->local, {{Projection::Kind::Field, index}}};
  }

  PendingPlace placeOf(Variable* variable, Location location) {
    PendingPlace storage = storageOf(variable);
    bool isByRef = !storage.projections.empty() &&
                   typed_.lambda->captures[storage.projections.front().index].isByRef;
    if (!variable->isShared() && !isByRef) return storage;
    PendingPlace place{storage.projections.empty() ? storage.base : read(storage, location),
                       {{Projection::Kind::Deref}}};
    place.indirection = location;
    if (!isByRef) place.projections.push_back({Projection::Kind::Field});
    return place;
  }

  LocalId lowerLambda(Expr* expr) {
    SmallVector<LocalId> captures;
    for (auto [capture, type] : llvm::zip(expr->lambda->captures, types_.fields(expr->type))) {
      Variable* variable = capture.variable;
      PendingPlace place =
          variable->isShared() ? storageOf(variable) : placeOf(variable, expr->location);
      captures.push_back(
          access(capture.isByRef ? Op::RefOf : Op::Read, type, place, expr->location));
    }
    return builder_.emitValue(expr->type, {.op = Op::Construct, .location = expr->location},
                              captures);
  }

  // Places.

  PendingPlace lowerPlace(Expr* expr) {
    switch (expr->kind) {
      case ExprKind::Variable: return placeOf(expr->variable, expr->location);
      case ExprKind::Temporary: return {lowerTemporary(expr)};
      case ExprKind::Deref:
        return {lowerPointer(expr->operand()), {{Projection::Kind::Deref}}, {}, expr->location};
      case ExprKind::Element: return lowerElement(expr);
      default: break;
    }
    PendingPlace place = lowerPlace(expr->operand());
    place.projections.push_back({Projection::Kind::Field, expr->index, expr->variant});
    return place;
  }

  LocalId lowerTemporary(Expr* expr) {
    if (expr->local) return expr->local;
    Expr* value = expr->operand();
    if (!expr->isAssigned) {
      if (LocalId steady = steadyLocal(value);
          steady && types_.isCopyable(builder_.local(steady).type))
        return expr->local = steady;
    }
    LocalId initial = lowerValue(value);
    if (!expr->isAssigned && types_.isCopyable(expr->type)) return expr->local = initial;
    expr->local = builder_.addLocal(expr->type, expr->location);
    builder_.emit({.op = Op::Init, .location = expr->location, .place = {expr->local, {}}},
                  initial);
    builder_.addTemporary(expr->local);
    builder_.pinTemporary(expr->local);
    return expr->local;
  }

  PendingPlace lowerElement(Expr* expr) {
    Expr* container = expr->operand();
    TypeId type = types_.unborrowed(container->type);
    PendingPlace place =
        container->isPlace() ? lowerPlace(container) : PendingPlace{lowerPointer(container)};
    if (!container->isPlace()) {
      place.indirection = expr->location;
      place.isInList = types_[type].nominal() == context_.library.list;
    }
    LocalId index = lowerValue(expr->operand(1));
    place.projections.push_back({Projection::Kind::Element, index.index});
    if (!expr->isInRange && !types_.is(type, TypeKind::Pointer))
      place.indexChecks.push_back(
          {index, container->isPlace() ? types_[type].arguments[1] : TypeId(), expr->location});
    return place;
  }

  /// Emits the checks of a place, which must be accessed next.
  ir::Place check(PendingPlace place) {
    if (place.indirection) checkLive(place.base, place.indirection);
    if (place.isInList) {
      // A live list's array is live.
      place.base = read({place.base, {{Projection::Kind::Deref}, {Projection::Kind::Field}}},
                        place.indirection);
    }
    for (const PendingPlace::IndexCheck& indexed : place.indexChecks) {
      LocalId length =
          indexed.size
              ? sizeValue(indexed.size, indexed.location)
              : builder_.emitValue(ir::IntType, {.op = Op::Length, .location = indexed.location},
                                   place.base);
      builder_.emit({.op = Op::CheckIndex, .location = indexed.location}, {indexed.index, length});
    }
    return {place.base, program_.arena.copy(ArrayRef(place.projections))};
  }

  void checkLive(LocalId value, Location location) {
    const ir::Type& type = types_[builder_.local(value).type];
    bool canBeStale = type.isRef() || type.isSpan() || type.kind == TypeKind::Borrow ||
                      type.kind == TypeKind::Parameter;
    if (canBeStale) builder_.emit({.op = Op::CheckLive, .location = location}, value);
  }

  LocalId access(Op op, TypeId type, const PendingPlace& place, Location location,
                 uint32_t index = 0) {
    return builder_.emitValue(
        type, {.op = op, .location = location, .index = index, .place = check(place)});
  }

  LocalId read(const PendingPlace& place, Location location) {
    TypeId type = types_.typeOf({place.base, place.projections}, builder_.body());
    return access(Op::Read, types_.borrow(type), place, location);
  }

  LocalId lowerAccess(Expr* expr) {
    Expr* target = expr->operand();
    if (expr->op == Op::Move && target->kind == ExprKind::Variable && target->variable->isShared())
      return moveOutOfCell(target);
    PendingPlace place = lowerPlace(target);
    // To pass a `ref` on is not to use it.
    if (expr->op == Op::RefOf && target->kind == ExprKind::Deref) place.indirection = {};
    return access(expr->op, expr->type, place, expr->location, expr->index);
  }

  LocalId moveOutOfCell(Expr* variable) {
    Location location = variable->location;
    LocalId cell = variable->variable->local;
    LocalId value = access(Op::Take, variable->type, lowerPlace(variable), location);
    builder_.emit({.op = Op::Release, .location = location},
                  access(Op::Move, builder_.local(cell).type, {cell}, location));
    return value;
  }

  LocalId lowerStore(Expr* expr) {
    LocalId value = lowerValue(expr->operand(1));
    ir::Instruction store{
        .op = expr->op, .location = expr->location, .place = check(lowerPlace(expr->operand()))};
    if (expr->op == Op::Exchange) return builder_.emitValue(expr->type, store, value);
    builder_.emit(store, value);
    return void_;
  }

  // Values.

  /// The local that `expr` reads, if it reads a whole one whose value never changes.
  LocalId steadyLocal(Expr* expr) {
    if (!expr->is(Op::Read)) return {};
    Expr* source = expr->operand();
    if (source->kind == ExprKind::Temporary)
      return source->isAssigned ? LocalId() : lowerTemporary(source);
    bool isSteady = source->kind == ExprKind::Variable &&
                    source->variable->owner == typed_.function && !source->variable->isAssigned;
    return isSteady ? source->variable->local : LocalId();
  }

  /// Gives a local to go through: a reference, a view, or the owner itself.
  LocalId lowerPointer(Expr* expr) {
    LocalId steady = steadyLocal(expr);
    return steady ? steady : lowerValue(expr);
  }

  /// Gives a value that will only be looked at, and so needs no copy of its own.
  LocalId lowerLent(Expr* expr) {
    LocalId steady = steadyLocal(expr);
    return steady && builder_.local(steady).type == expr->type ? steady : lowerValue(expr);
  }

  /// Gives a value that may be consumed.
  LocalId lowerValue(Expr* expr) {
    LocalId value = lowerByKind(expr);
    if (expr->type == ir::NeverType)
      builder_.emit({.op = Op::Unreachable, .location = expr->location});
    return value;
  }

  LocalId lowerByKind(Expr* expr) {
    switch (expr->kind) {
      case ExprKind::Temporary: return lowerTemporary(expr);
      case ExprKind::Instruction: return lowerInstruction(expr);
      case ExprKind::Access: {
        LocalId steady = types_.needsDrop(expr->type) ? LocalId() : steadyLocal(expr);
        return steady && builder_.local(steady).type == expr->type ? steady : lowerAccess(expr);
      }
      case ExprKind::Store: return lowerStore(expr);
      case ExprKind::Declare: declare(*expr->variable, lowerValue(expr->operand())); return void_;
      case ExprKind::Discard:
        builder_.endNow(lowerValue(expr->operand()), expr->location);
        return void_;
      case ExprKind::Lambda: return lowerLambda(expr);
      case ExprKind::Sequence:
        for (Expr* operand : expr->operands.drop_back()) lowerValue(operand);
        return lowerValue(expr->operands.back());
      case ExprKind::Block:
      case ExprKind::If: return lowerCompound(expr);
      case ExprKind::Loop: lowerLoop(expr); return void_;
      case ExprKind::Break:
      case ExprKind::Continue: lowerLoopExit(expr); return void_;
      case ExprKind::Return: lowerReturn(expr); return void_;
      default: llvm_unreachable("a place is never used as a value");
    }
  }

  LocalId constant(const ir::Constant& value, TypeId type, Location location) {
    ir::Instruction instruction{.op = Op::Constant, .location = location};
    instruction.constant = program_.arena.make(value);
    return builder_.emitValue(type, instruction);
  }

  LocalId sizeValue(TypeId size, Location location) {
    if (types_.is(size, TypeKind::Size))
      return constant({.kind = ir::Constant::Kind::Integer, .integer = types_[size].payload},
                      ir::IntType, location);
    return builder_.emitValue(ir::IntType,
                              {.op = Op::SizeValue, .location = location, .index = size.index});
  }

  LocalId lowerInstruction(Expr* expr) {
    if (expr->op == Op::Unreachable || (expr->op == Op::Constant && expr->type == ir::VoidType))
      return void_;
    SmallVector<LocalId, 4> operands;
    for (Expr* operand : expr->operands) {
      bool isConsumed = ir::consumesOperands(expr->op) || !types_.isCopyable(operand->type);
      operands.push_back(isConsumed ? lowerValue(operand) : lowerLent(operand));
    }
    ir::Instruction instruction{.op = expr->op,
                                .operation = expr->operation,
                                .location = expr->location,
                                .index = expr->index};
    if (expr->op == Op::Constant)
      instruction.constant = expr->constant;
    else
      instruction.callee = expr->callee;

    if (expr->op == Op::Call) prepareCall(expr, operands);
    bool readsHeader = expr->op == Op::Length || expr->op == Op::View ||
                       expr->op == Op::IsInstance || expr->op == Op::Downcast;
    if (readsHeader && types_.isReference(expr->operand()->type))
      checkLive(operands.front(), expr->location);
    if (expr->op == Op::Release) {
      builder_.emit(instruction, operands);
      return void_;
    }
    LocalId result = builder_.emitValue(expr->type, instruction, operands);
    // A view of a place does not keep a copy of what was there.
    bool viewsCopy =
        expr->op == Op::View && expr->operand()->is(Op::Read) && !steadyLocal(expr->operand());
    if (viewsCopy) builder_.endNow(operands.front(), expr->location);
    if (expr->op == Op::StackAlloc) builder_.addStackMemory(result);
    return result;
  }

  void prepareCall(Expr* call, ArrayRef<LocalId> operands) {
    const ir::Callee& callee = *call->callee;
    ir::Builtin builtin =
        callee.function ? program_.functions[callee.function].builtin : ir::Builtin::None;
    bool checksArguments = builtin != ir::Builtin::UnsafeStart && builtin != ir::Builtin::UnsafeAdd;
    for (auto [parameter, operand] :
         llvm::zip(program_.signatureOf(callee, function_).parameters, operands)) {
      if (parameter.isLive && checksArguments) checkLive(operand, call->location);
      if (!types_.isCopyable(builder_.local(operand).type)) builder_.consume(operand);
    }
  }

  // Control flow.

  LocalId lowerCompound(Expr* expr) {
    bool hasValue = expr->type != ir::VoidType && expr->type != ir::NeverType;
    LocalId result = hasValue ? builder_.addLocal(expr->type, expr->location) : LocalId();
    expr->kind == ExprKind::If ? lowerIf(expr, result) : lowerBlock(expr, result);
    if (!result) return void_;
    builder_.addTemporary(result);
    return result;
  }

  /// Evaluates `expr`, and gives its value to `result` if there is one.
  void lowerInto(Expr* expr, LocalId result) {
    if (expr->kind == ExprKind::If) return lowerIf(expr, result);
    if (expr->kind == ExprKind::Block && !expr->isPure) return lowerBlock(expr, result);
    if (expr->kind == ExprKind::Sequence) {
      for (Expr* operand : expr->operands.drop_back()) lowerValue(operand);
      return lowerInto(expr->operands.back(), result);
    }
    LocalId value = lowerValue(expr);
    if (result)
      builder_.emit({.op = Op::Init, .location = expr->location, .place = {result, {}}}, value);
  }

  void lowerBlock(Expr* block, LocalId result) {
    builder_.pushScope(block->isPure, block->location);
    // The value of a pure block is made inside it, and becomes part of the outer region after it.
    if (block->isPure && result)
      builder_.local(result).pureBlock = ir::PureBlockId(builder_.body().pureBlocks.size() - 1);
    for (Expr* statement : block->operands.drop_back()) {
      size_t start = builder_.beginStatement();
      lowerValue(statement);
      builder_.endStatement(start, statement->location);
    }
    lowerInto(block->operands.back(), result);
    builder_.popScope(block->location);
  }

  void lowerScoped(Expr* expr, LocalId result, Label next) {
    builder_.pushScope(/*isPure=*/false, expr->location);
    lowerInto(expr, result);
    builder_.popScope(expr->location);
    builder_.jump(next, expr->location);
  }

  void lowerIf(Expr* expr, LocalId result) {
    std::array labels{builder_.addLabel(), builder_.addLabel()};
    Label join = builder_.addLabel();
    builder_.branch(lowerValue(expr->operand()), labels[0], labels[1], expr->location);
    for (auto [label, branch] : llvm::zip(labels, expr->operands.drop_front())) {
      builder_.begin(label);
      lowerScoped(branch, result, join);
    }
    builder_.begin(join);
  }

  void lowerLoop(Expr* expr) {
    Label head = builder_.addLabel();
    LoopTargets targets{builder_.addLabel(), builder_.addLabel(), builder_.scopeCount()};
    builder_.jump(head, expr->location);
    builder_.enterLoop();
    loops_.push_back(targets);
    builder_.begin(head);
    lowerScoped(expr->operand(), {}, targets.step);
    builder_.begin(targets.step);
    lowerScoped(expr->operand(1), {}, head);
    loops_.pop_back();
    builder_.leaveLoop();
    builder_.begin(targets.exit);
  }

  void lowerLoopExit(Expr* expr) {
    LoopTargets loop = loops_.back();
    builder_.unwind(loop.scopeCount, expr->location, [&] {
      builder_.jump(expr->kind == ExprKind::Break ? loop.exit : loop.step, expr->location);
    });
  }

  void lowerReturn(Expr* expr) {
    LocalId value = lowerValue(expr->operand());
    builder_.consume(value);
    builder_.unwind(0, expr->location, [&] {
      if (function_.signature.isResultLive) checkLive(value, expr->location);
      builder_.emit({.op = Op::Return, .location = expr->location}, value);
    });
  }

  Context& context_;
  ir::Program& program_;
  ir::Types& types_;
  const TypedBody& typed_;
  const ir::Function& function_;
  IrBuilder builder_;
  /// The one value of type `void`.
  LocalId void_;
  SmallVector<LoopTargets> loops_;
};

} // namespace

std::optional<ir::Body> lower(Context& context, const TypedBody& body) {
  return Lowerer(context, body).run();
}

} // namespace glen::sema
