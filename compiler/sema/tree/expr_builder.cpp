#include "sema/tree/expr_builder.h"

namespace glen::sema {

using ir::Op;

Expr* ExprBuilder::make(ExprKind kind, TypeId type, Location location, ArrayRef<Expr*> operands) {
  if (types_[type].hasError) unit_.isPoisoned = true;
  return unit_.arena.make(Expr{
      .kind = kind, .type = type, .location = location, .operands = unit_.arena.copy(operands)});
}

Expr* ExprBuilder::error(Location location) {
  return make(ExprKind::Error, ir::ErrorType, location);
}

Expr* ExprBuilder::instruction(Op op, TypeId type, Location location, ArrayRef<Expr*> operands,
                               ir::Detail detail) {
  Expr* expr = make(ExprKind::Instruction, type, location, operands);
  expr->op = op;
  expr->detail = detail;
  return expr;
}

Expr* ExprBuilder::compute(ir::Operation operation, TypeId type, Location location,
                           ArrayRef<Expr*> operands) {
  return instruction(Op::Compute, type, location, operands, operation);
}

Expr* ExprBuilder::callPlain(FunctionId function, ArrayRef<Expr*> arguments, Location location) {
  TypeId result = context_.program.functions[function].signature.result.id;
  Expr* expr = instruction(ir::Op::Call, result, location, arguments,
                           context_.program.arena.make(ir::Callee{.function = function}));
  return types_[result].isRef() ? deref(expr, location) : expr;
}

Expr* ExprBuilder::constant(const ir::Constant& value, TypeId type, Location location) {
  return instruction(Op::Constant, type, location, {}, context_.program.arena.make(value));
}

Expr* ExprBuilder::integer(uint64_t value, TypeId type, Location location) {
  return constant({.kind = ir::Constant::Kind::Integer, .integer = value}, type, location);
}

Expr* ExprBuilder::string(StringRef text, Location location) {
  return constant({.kind = ir::Constant::Kind::String, .text = intern(text)}, ir::StrType,
                  location);
}

Expr* ExprBuilder::sizeValue(TypeId size, Location location) {
  if (types_.is(size, TypeKind::Size)) return integer(types_[size].payload, ir::IntType, location);
  return instruction(Op::SizeValue, ir::IntType, location, {}, size);
}

Expr* ExprBuilder::aggregate(TypeId type, ArrayRef<Expr*> parts, Location location) {
  auto isData = [&](Expr* part) { return part->is(Op::Constant) && !types_.isView(part->type); };
  // An empty array of owners has no parts, and is an owner all the same.
  if (!llvm::all_of(parts, isData) || !types_.isCopyable(type))
    return instruction(Op::Construct, type, location, parts, ir::Construction());
  auto values =
      llvm::to_vector(llvm::map_range(parts, [](Expr* part) { return &part->detail.constant(); }));
  return constant({.parts = context_.program.arena.copy(ArrayRef(values))}, type, location);
}

Expr* ExprBuilder::variant(TypeId type, uint32_t position, ArrayRef<Expr*> fields,
                           Location location) {
  const ir::Callee* constructor = context_.program.arena.make(
      ir::Callee{.function = types_.nominalOf(type)->variants[position].constructor,
                 .typeArguments = types_[type].arguments});
  return instruction(Op::Construct, type, location, fields,
                     ir::Construction{position, constructor});
}

Expr* ExprBuilder::place(Variable* variable, Location location) {
  Expr* expr = make(ExprKind::Variable, variable->type, location);
  expr->variable = variable;
  return expr;
}

Expr* ExprBuilder::temporary(Expr* value) {
  return make(ExprKind::Temporary, value->type, value->location, value);
}

Expr* ExprBuilder::deref(Expr* pointer, Location location) {
  TypeId target = types_.project(pointer->type, {ir::Projection::Kind::Deref});
  return make(ExprKind::Deref, target, location, pointer);
}

Expr* ExprBuilder::field(Expr* owner, uint32_t index, Location location, uint32_t variant) {
  Expr* base = types_.pointsToObject(owner->type) ? deref(borrow(owner), location) : asPlace(owner);
  TypeId type = types_.project(base->type, {ir::Projection::Kind::Field, index, variant});
  Expr* expr = make(ExprKind::Field, type, location, base);
  expr->part = {ir::Projection::Kind::Field, index, variant};
  return expr;
}

Expr* ExprBuilder::storageOf(Expr* container) {
  bool holdsList = isList(types_.unborrowed(container->type));
  return holdsList ? field(container, 0, container->location) : container;
}

Expr* ExprBuilder::element(Expr* container, Expr* index, Location location) {
  // The index may grow a list, so the list's array is looked up after it, when it is lowered.
  const ir::Type& type = types_[types_.unborrowed(container->type)];
  if (isList(types_.unborrowed(container->type)))
    return make(ExprKind::Element, type.element(), location, {borrow(container), index});

  bool isInline = type.kind == TypeKind::FixedArray || type.kind == TypeKind::Simd;
  Expr* base = isInline ? asPlace(container) : borrow(container);
  TypeId result = types_.project(base->type, {ir::Projection::Kind::Element});
  Expr* expr = make(ExprKind::Element, result, location, {base, index});
  if (isInline && index->is(Op::Constant) && types_.is(type.arguments[1], TypeKind::Size))
    expr->isInRange = index->detail.constant().integer < types_[type.arguments[1]].payload;
  return expr;
}

Expr* ExprBuilder::length(Expr* container) {
  const ir::Type& type = types_[types_.unborrowed(container->type)];
  if (type.kind == TypeKind::FixedArray) return sizeValue(type.arguments[1], container->location);
  return instruction(Op::Length, ir::IntType, container->location, borrow(storageOf(container)));
}

Expr* ExprBuilder::hold(Expr* value, SmallVector<Expr*>& prelude) {
  if (value->is(Op::Constant)) return value;
  prelude.push_back(temporary(value));
  return borrow(prelude.back());
}

Expr* ExprBuilder::pin(Expr* place, SmallVector<Expr*>& prelude) {
  if (place->kind == ExprKind::Temporary) prelude.push_back(place);
  // A closure's field is as steady as a variable, and a lambda may hold it without the closure.
  if (place->kind == ExprKind::Temporary || place->variable || place->operands.empty())
    return place;
  SmallVector<Expr*, 2> operands;
  for (Expr* operand : place->operands)
    operands.push_back(operand->isPlace() ? pin(operand, prelude) : hold(operand, prelude));
  Expr* pinned = unit_.arena.make(*place);
  pinned->operands = unit_.arena.copy(ArrayRef(operands));
  return pinned;
}

Expr* ExprBuilder::access(Op op, TypeId type, Expr* place) {
  Expr* expr = make(ExprKind::Access, type, place->location, place);
  expr->op = op;
  return expr;
}

Expr* ExprBuilder::borrow(Expr* expr) {
  if (!expr->isPlace() && types_.isCopyable(expr->type)) return expr;
  return access(Op::Read, types_.borrow(expr->type), asPlace(expr));
}

Expr* ExprBuilder::move(Expr* place) {
  return access(types_.isCopyable(place->type) ? Op::Read : Op::Move, place->type, place);
}

Expr* ExprBuilder::refOf(Expr* place, bool isWritable) {
  TypeKind kind = isWritable ? TypeKind::Ref : TypeKind::ReadOnlyRef;
  return access(Op::RefOf, types_.make(kind, place->type), place);
}

Expr* ExprBuilder::store(Expr* place, Expr* value, Location location) {
  Expr* expr = make(ExprKind::Store, ir::VoidType, location, {place, value});
  expr->op = Op::Assign;
  return expr;
}

Expr* ExprBuilder::declare(Variable* variable, Expr* value) {
  TypeId type = value->type == ir::NeverType ? ir::NeverType : ir::VoidType;
  Expr* expr = make(ExprKind::Declare, type, variable->location, value);
  expr->variable = variable;
  return expr;
}

Expr* ExprBuilder::sequence(ArrayRef<Expr*> prelude, Expr* last) {
  if (prelude.empty()) return last;
  SmallVector<Expr*> operands(prelude);
  operands.push_back(last);
  return make(ExprKind::Sequence, last->type, last->location, operands);
}

Expr* ExprBuilder::block(ArrayRef<Expr*> statements, Expr* value) {
  SmallVector<Expr*> operands(statements);
  operands.push_back(value);
  bool diverges = llvm::any_of(statements, [](Expr* expr) { return expr->type == ir::NeverType; });
  return make(ExprKind::Block, diverges ? ir::NeverType : value->type, value->location, operands);
}

Expr* ExprBuilder::branch(Expr* condition, Expr* then, Expr* otherwise) {
  TypeId type = then->type == ir::NeverType ? otherwise->type : then->type;
  return make(ExprKind::If, type, condition->location, {condition, then, otherwise});
}

Expr* ExprBuilder::attempt(Expr* tried, Expr* otherwise) {
  TypeId type = tried->type == ir::NeverType ? otherwise->type : tried->type;
  return make(ExprKind::Attempt, type, tried->location, {tried, otherwise});
}

Expr* ExprBuilder::both(Expr* left, Expr* right) {
  if (!left || !right) return left ? left : right;
  return branch(left, right, boolean(false, left->location));
}

Expr* ExprBuilder::negate(Expr* condition) {
  return compute(ir::Operation::Complement, ir::BoolType, condition->location, condition);
}

Expr* ExprBuilder::exit(ExprKind kind, Location location, Expr* value) {
  Expr* expr = make(kind, ir::NeverType, location, value ? ArrayRef(value) : ArrayRef<Expr*>());
  expr->loopsLeft = 0;
  return expr;
}

Expr* ExprBuilder::countedLoop(Expr* start, Expr* end, llvm::function_ref<Expr*(Expr*)> body) {
  Location location = end->location;
  Expr* counter = temporary(start);
  Expr* goesOn = compute(ir::Operation::Less, ir::BoolType, location, {borrow(counter), end});
  Expr* iteration = branch(goesOn, body(borrow(counter)), exit(ExprKind::Break, location));
  Expr* next = compute(ir::Operation::Increment, start->type, location, borrow(counter));
  Expr* loop =
      make(ExprKind::Loop, ir::VoidType, location, {iteration, store(counter, next, location)});
  return sequence(counter, loop);
}

Expr* ExprBuilder::countedLoopThrough(Expr* start, Expr* last,
                                      llvm::function_ref<Expr*(Expr*)> body) {
  Location location = last->location;
  Expr* counter = temporary(start);
  auto compare = [&](ir::Operation operation) {
    return compute(operation, ir::BoolType, location, {borrow(counter), last});
  };
  Expr* next = compute(ir::Operation::Increment, start->type, location, borrow(counter));
  Expr* step = branch(compare(ir::Operation::Less), store(counter, next, location),
                      exit(ExprKind::Break, location));
  Expr* loop = make(ExprKind::Loop, ir::VoidType, location, {body(borrow(counter)), step});
  return sequence(counter, branch(compare(ir::Operation::LessOrEqual), loop, nothing(location)));
}

Expr* ExprBuilder::holdsVariant(Expr* place, uint32_t variant) {
  Expr* tag = access(ir::Op::Tag, ir::IntType, place);
  return compute(ir::Operation::Equal, ir::BoolType, place->location,
                 {tag, integer(variant, ir::IntType, place->location)});
}

Expr* ExprBuilder::isInstance(Expr* place, TypeId type) {
  return instruction(ir::Op::IsInstance, ir::BoolType, place->location, borrow(place),
                     types_.unborrowed(type));
}

Exprs ExprBuilder::takeApart(Expr* owner, uint32_t variant, size_t count, Exprs& statements) {
  Location location = owner->location;
  Exprs parts;
  for (uint32_t index : llvm::seq<uint32_t>(count)) {
    Expr* part = field(owner, index, location, variant);
    parts.push_back(temporary(access(ir::Op::Take, part->type, part)));
  }
  statements.append(parts);
  statements.push_back(instruction(ir::Op::Release, ir::VoidType, location, move(owner)));
  return parts;
}

Subject ExprBuilder::subjectOf(Expr* expr, Exprs& prelude) {
  if (expr->isExplicitBorrow) expr = expr->operand();
  if (expr->isPlace()) return {pin(expr, prelude), false};
  prelude.push_back(temporary(expr));
  return {prelude.back(), !types_.isCopyable(expr->type)};
}

} // namespace glen::sema
