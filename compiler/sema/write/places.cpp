// Writes variables, the places that start from them, and the checks before each access.
#include "sema/write/writer.h"

namespace glen::sema {

using ir::LocalId;
using ir::Projection;

namespace {

IrBuilder::OpenFor extentOf(const Expr& opening) {
  if (opening.endsWithBlock) return IrBuilder::OpenFor::Block;
  return opening.endsWithCall ? IrBuilder::OpenFor::Call : IrBuilder::OpenFor::Statement;
}

} // namespace

LocalId BodyWriter::addLocal(const Variable& variable, TypeId type) {
  LocalId id = builder_.addLocal(type, variable.location);
  builder_.local(id).name = variable.name;
  builder_.local(id).isScoped = variable.isScoped;
  builder_.local(id).regions = type == variable.type ? variable.regions : nullptr;
  return id;
}

void BodyWriter::declare(Variable& variable, LocalId value) {
  TypeId type = variable.type;
  if (variable.isShared()) {
    type = types_.instance(context_.library.sharedLocal, type);
    const ir::Callee* constructor = program_.arena.make(
        ir::Callee{.function = types_.nominalOf(type)->variants.front().constructor,
                   .typeArguments = types_[type].arguments});
    value = builder_.emitValue(type,
                               {.op = Op::Construct,
                                .location = variable.location,
                                .detail = ir::Construction{0, constructor}},
                               value);
  }
  variable.local = addLocal(variable, type);
  builder_.emit({.op = Op::Init, .location = variable.location, .place = {variable.local, {}}},
                value);
  bringIntoScope(variable);
}

void BodyWriter::bringIntoScope(const Variable& variable) {
  if (variable.isShared() && types_.traits(variable.type).isPlain)
    builder_.addCellOfPlainVariable(variable.local);
  else
    builder_.addVariable(variable.local);
  if (variable.movesIntoClosure) builder_.followMoves(variable.local);
}

PendingPlace BodyWriter::storageOf(Variable* variable) {
  if (variable->owner == typed_.function) return {variable->local};
  return {typed_.parameters.front()->local,
          {{Projection::Kind::Field, *typed_.lambda->positionOf(variable)}}};
}

PendingPlace BodyWriter::placeOf(Variable* variable, Location location) {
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

LocalId BodyWriter::writeLambda(Expr* expr) {
  SmallVector<LocalId> captures;
  for (auto [capture, type] : llvm::zip(expr->lambda->captures, types_.fields(expr->type))) {
    Variable* variable = capture.variable;
    PendingPlace place = capture.field          ? writePlace(capture.field)
                         : variable->isShared() ? storageOf(variable)
                                                : placeOf(variable, expr->location);
    captures.push_back(access(capture.isByRef ? Op::RefOf : Op::Read, type, place, expr->location));
  }
  return builder_.emitValue(
      expr->type, {.op = Op::Construct, .location = expr->location, .detail = ir::Construction()},
      captures);
}

PendingPlace BodyWriter::writePlace(Expr* expr) {
  switch (expr->kind) {
    case ExprKind::Variable: return placeOf(expr->variable, expr->location);
    case ExprKind::Temporary: return {writeTemporary(expr)};
    case ExprKind::Deref:
      return {writePointer(expr->operand()), {{Projection::Kind::Deref}}, {}, expr->location};
    case ExprKind::Element: return writeElement(expr);
    default: break;
  }
  bool isCopiedField = expr->variable && typed_.lambda && typed_.lambda->positionOf(expr->variable);
  if (isCopiedField) return storageOf(expr->variable);
  PendingPlace place = writePlace(expr->operand());
  place.projections.push_back(expr->part);
  return place;
}

LocalId BodyWriter::writeTemporary(Expr* expr) {
  if (expr->local) return expr->local;
  Expr* value = expr->operand();
  if (!expr->isAssigned) {
    if (LocalId steady = steadyLocal(value);
        steady && types_.isCopyable(builder_.local(steady).type))
      return expr->local = steady;
  }
  LocalId initial = writeValue(value);
  if (!expr->isAssigned && types_.isCopyable(expr->type)) return expr->local = initial;
  expr->local = builder_.addLocal(expr->type, expr->location);
  builder_.emit({.op = Op::Init, .location = expr->location, .place = {expr->local, {}}}, initial);
  builder_.addTemporary(expr->local);
  builder_.pinTemporary(expr->local);
  return expr->local;
}

PendingPlace BodyWriter::writeElement(Expr* expr) {
  Expr* container = expr->operand();
  TypeId type = types_.unborrowed(container->type);
  PendingPlace place =
      container->isPlace() ? writePlace(container) : PendingPlace{writePointer(container)};
  if (!container->isPlace()) {
    place.indirection = expr->location;
    place.isInList = types_[type].nominal() == context_.library.list;
  }
  LocalId index = writeValue(expr->operand(1));
  place.projections.push_back({Projection::Kind::Element, index.index});
  if (!expr->isInRange && !types_.is(type, TypeKind::Pointer))
    place.indexChecks.push_back(
        {index, container->isPlace() ? types_[type].arguments[1] : TypeId(), expr->location});
  return place;
}

ir::Place BodyWriter::check(PendingPlace place) {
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

void BodyWriter::checkLive(LocalId value, Location location) {
  const ir::Type& type = types_[builder_.local(value).type];
  bool canBeStale = type.isRef() || type.isSpan() || type.kind == TypeKind::Borrow ||
                    type.kind == TypeKind::Parameter;
  if (canBeStale) builder_.emit({.op = Op::CheckLive, .location = location}, value);
}

LocalId BodyWriter::access(Op op, TypeId type, const PendingPlace& place, Location location,
                           ir::Detail detail) {
  return builder_.emitValue(
      type, {.op = op, .location = location, .place = check(place), .detail = detail});
}

LocalId BodyWriter::read(const PendingPlace& place, Location location) {
  TypeId type = types_.typeOf({place.base, place.projections}, builder_.body());
  return access(Op::Read, types_.borrow(type), place, location);
}

LocalId BodyWriter::writeAccess(Expr* expr) {
  Expr* target = expr->operand();
  if (expr->op == Op::Move && target->kind == ExprKind::Variable && target->variable->isShared())
    return moveOutOfCell(target);
  PendingPlace place = writePlace(target);
  // To pass a `ref` on is not to use it.
  if (expr->op == Op::RefOf && target->kind == ExprKind::Deref) place.indirection = {};
  LocalId result = access(expr->op, expr->type, place, expr->location, expr->detail);
  if (expr->op == Op::Open) builder_.addOpening(result, expr->detail.permission(), extentOf(*expr));
  return result;
}

LocalId BodyWriter::moveOutOfCell(Expr* variable) {
  Location location = variable->location;
  LocalId cell = variable->variable->local;
  LocalId value = access(Op::Take, variable->type, writePlace(variable), location);
  builder_.emit({.op = Op::Release, .location = location},
                access(Op::Move, builder_.local(cell).type, {cell}, location));
  return value;
}

LocalId BodyWriter::writeStore(Expr* expr) {
  LocalId value = writeValue(expr->operand(1));
  ir::Instruction store{
      .op = expr->op, .location = expr->location, .place = check(writePlace(expr->operand()))};
  if (expr->op == Op::Exchange) return builder_.emitValue(expr->type, store, value);
  builder_.emit(store, value);
  return void_;
}

} // namespace glen::sema
