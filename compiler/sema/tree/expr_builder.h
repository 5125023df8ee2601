// Makes checked expressions. Nothing here reports an error: each operand must already fit.
#pragma once

#include "sema/tree/expr.h"

namespace glen::sema {

/// What a pattern is matched against.
struct Subject {
  /// May be evaluated any number of times.
  Expr* place = nullptr;
  /// The place is a temporary, which the pattern may consume.
  bool isOwned = false;
  /// The field that was written as the subject, if one was.
  Symbol field;
};

class ExprBuilder {
public:
  explicit ExprBuilder(Unit& unit) : unit_(unit), context_(unit.context), types_(context_.types) {}

  Expr* make(ExprKind kind, TypeId type, Location location, ArrayRef<Expr*> operands = {});
  Expr* error(Location location);
  Expr* instruction(ir::Op op, TypeId type, Location location, ArrayRef<Expr*> operands = {},
                    ir::Detail detail = {});
  Expr* compute(ir::Operation operation, TypeId type, Location location, ArrayRef<Expr*> operands);

  /// Calls a function that is nested in this one, or has no generics.
  Expr* callPlain(FunctionId function, ArrayRef<Expr*> arguments, Location location);

  // Constants.
  Expr* constant(const ir::Constant& value, TypeId type, Location location);
  Expr* integer(uint64_t value, TypeId type, Location location);
  Expr* boolean(bool value, Location location) { return integer(value, ir::BoolType, location); }
  Expr* string(StringRef text, Location location);
  Expr* nothing(Location location) { return constant({}, ir::VoidType, location); }
  /// The `int` that a `Size` type or an `N Int` parameter stands for.
  Expr* sizeValue(TypeId size, Location location);
  /// A tuple or fixed array, which is a constant if its parts are.
  Expr* aggregate(TypeId type, ArrayRef<Expr*> parts, Location location);
  /// The given variant of a declared type that has no bounds.
  Expr* variant(TypeId type, uint32_t position, ArrayRef<Expr*> fields, Location location);

  // Places.
  Expr* place(Variable* variable, Location location);
  Expr* temporary(Expr* value);
  /// `expr` if it is a place, and otherwise a temporary that holds it.
  Expr* asPlace(Expr* expr) { return expr->isPlace() ? expr : temporary(expr); }
  Expr* deref(Expr* pointer, Location location);
  /// A part of what `owner` holds, or of the object that it points to.
  Expr* field(Expr* owner, uint32_t index, Location location, uint32_t variant = 0);
  /// An element of a fixed array, vector, array, list, span, string or pointer.
  Expr* element(Expr* container, Expr* index, Location location);
  /// The same place, made so that it can be evaluated again and again with no side effect.
  /// `prelude` gets what must be evaluated first.
  Expr* pin(Expr* place, SmallVector<Expr*>& prelude);
  /// Evaluates `value` once, as part of `prelude`. Each use of the result reads it.
  Expr* hold(Expr* value, SmallVector<Expr*>& prelude);

  // Values from places.
  Expr* access(ir::Op op, TypeId type, Expr* place);
  /// Borrows a place, or a temporary that holds a value.
  Expr* borrow(Expr* expr);
  Expr* move(Expr* place);
  Expr* refOf(Expr* place, bool isWritable);
  Expr* store(Expr* place, Expr* value, Location location);
  Expr* declare(Variable* variable, Expr* value);

  // Enums, interfaces and taking values apart.
  Expr* holdsVariant(Expr* place, uint32_t variant);
  Expr* isInstance(Expr* place, TypeId type);
  /// Consumes the temporary `owner` without dropping it, and gives temporaries that hold its parts.
  Exprs takeApart(Expr* owner, uint32_t variant, size_t count, Exprs& statements);
  /// A place is matched where it is, and a value is the pattern's to consume.
  Subject subjectOf(Expr* expr, Exprs& prelude);

  // Control flow.
  Expr* sequence(ArrayRef<Expr*> prelude, Expr* last);
  /// The type is `never` if that of any statement is.
  Expr* block(ArrayRef<Expr*> statements, Expr* value);
  Expr* branch(Expr* condition, Expr* then, Expr* otherwise);
  Expr* attempt(Expr* tried, Expr* otherwise);
  /// `left and right`, where null stands for true.
  Expr* both(Expr* left, Expr* right);
  Expr* negate(Expr* condition);
  Expr* exit(ExprKind kind, Location location, Expr* value = nullptr);
  /// Runs what `body` gives for each counter value from `start` while it is below `end`, which is
  /// evaluated again each iteration.
  Expr* countedLoop(Expr* start, Expr* end, llvm::function_ref<Expr*(Expr* counter)> body);
  /// The same from `start` up to and with `last`, which may be the greatest of its type.
  Expr* countedLoopThrough(Expr* start, Expr* last, llvm::function_ref<Expr*(Expr* counter)> body);

  bool isList(TypeId type) const { return types_[type].nominal() == context_.library.list; }
  /// The array of a list, and any other container as it is.
  Expr* storageOf(Expr* container);
  /// The number of elements of anything that `element` accepts, other than a pointer.
  Expr* length(Expr* container);

  Unit& unit() const { return unit_; }
  Context& context() const { return context_; }
  ir::Types& types() const { return types_; }

protected:
  Unit& unit_;
  Context& context_;
  ir::Types& types_;
};

} // namespace glen::sema
