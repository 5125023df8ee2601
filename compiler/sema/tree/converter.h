// Implicit conversions, and which places can be set. Nothing here reports an error or changes
// anything but to make expressions, so overloads are ranked by the same code that converts the
// arguments of the winner.
#pragma once

#include "sema/tree/expr_builder.h"

namespace glen::sema {

/// How an expression may be handed to a parameter or a place.
enum class Passing : uint8_t {
  /// A named owner moves, or else is lent, and a temporary may be borrowed.
  Argument,
  /// As `Argument`, where a temporary would not last.
  Stored,
  /// A place is borrowed.
  Operand,
  /// A place is borrowed, or passed by `ref`. Failing that, a named owner moves.
  Receiver,
  /// An adapter's own parameter, which goes in whichever way the callee takes it.
  Forwarded,
};

struct Argument {
  /// Null while the argument waits for its parameter's type, as a literal or `None()` does.
  Expr* expr = nullptr;
  Passing passing = Passing::Argument;
  Node deferred;
};

/// What it takes to fit arguments to parameters.
struct Cost {
  /// What is done only where no overload can do without: to lend a named owner, to move a
  /// receiver, or to make a list of a bracket literal.
  unsigned lastResorts = 0;
  unsigned conversions = 0;
  /// Breaks ties in favour of by-value parameters, writable views and the expected result.
  unsigned penalty = 0;
};

/// Works within the body of one function or lambda.
class Converter : public ExprBuilder {
public:
  Converter(Unit& unit, FunctionId function)
      : ExprBuilder(unit), id_(function), function_(context_.program.functions[function]) {}

  // converter.cpp
  /// Moves a local that owns something, and borrows any other place.
  Expr* toValue(Expr* expr);
  bool isMovable(const Expr* expr) const;
  TypeId valueType(const Argument& argument);
  Expr* convert(Expr* expr, TypeId type, Passing passing, Cost& cost);
  /// The same, where the cost does not matter.
  Expr* convert(Expr* expr, TypeId type, Passing passing) {
    Cost cost;
    return convert(expr, type, passing, cost);
  }
  /// Whether `expr` becomes a `type`, or the target of one, by making a closure or a collection.
  /// Only `BodyChecker::coerce` can do that, and `convert` gives a stand-in.
  bool needsBuilding(const Expr* expr, TypeId type) {
    return makesCPointer(expr, type) || makesClosure(expr, types_.unborrowed(type)) ||
           makesCollection(expr, types_.unborrowed(type));
  }
  bool makesClosure(const Expr* expr, TypeId type);
  /// A function's name or a lambda, where a pointer to a C function is wanted.
  bool makesCPointer(const Expr* expr, TypeId type);
  bool makesCollection(const Expr* expr, TypeId type);
  Diagnostic explainMismatch(Expr* expr, TypeId type, Passing passing);

  bool implements(TypeId type, TypeId interface);
  SmallVector<TypeId, 2> interfacesOf(TypeId type);
  TypeId implementerOf(NominalId id, TypeId interface);
  TypeId spanElement(TypeId id) const;
  TypeId elementOf(TypeId id) const;
  bool hasElements(TypeId type) const;

  // settable.cpp
  std::optional<Diagnostic> whyNotSettable(Expr* place);

  std::string quoted(TypeId type) const { return "`" + types_.name(type) + "`"; }
  bool isError(const Expr* expr) const { return types_[expr->type].hasError; }

  FunctionId id() const { return id_; }

protected:
  FunctionId id_;
  ir::Function& function_;

private:
  Expr* convertToRef(Expr* expr, TypeId type, Passing passing, Cost& cost);
  Expr* convertToSpan(Expr* expr, TypeId type, Passing passing, Cost& cost);
  Expr* viewFixedArray(Expr* expr, TypeId type, Passing passing);
  Expr* viewFixedArrayByRef(Expr* ref, TypeId type, Cost& cost);
  Expr* upcast(Expr* value, TypeId type);
  std::string howToConvert(Expr* expr, TypeId type, Passing passing);

  bool isCopyOfPlace(const Expr* value) const;
  std::optional<Diagnostic> whyPartNotSettable(Expr* part);
};

} // namespace glen::sema
