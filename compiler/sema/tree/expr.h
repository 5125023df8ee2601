// The checked form of a body, between type checking and writing its IR. All sugar is gone from it.
#pragma once

#include "sema/context.h"

namespace glen::sema {

/// How a variable came to be a copy that looks like its original. Such a one cannot be set.
enum class CopyOrigin : uint8_t { None, LoopElement, LoopItem, Pattern, Parameter };

struct Variable {
  /// Whether it lives in a cell of its own, to which lambdas refer.
  bool isShared() const { return isCaptured && isSetAfterCapture; }

  Symbol name;
  Location location;
  TypeId type;
  /// The function or lambda that declares it.
  FunctionId owner;
  const ir::RegionAnnotation* regions = nullptr;
  CopyOrigin copyOrigin = CopyOrigin::None;
  /// The field that its pattern was matched against, if that was one.
  Symbol matchedField;
  bool isScoped = false;
  bool isBoundByPattern = false;
  bool isBoundByLoop = false;
  /// It moves into a closure, even if its type can be copied.
  bool movesIntoClosure = false;
  /// For the name by which a closure's body knows one of its fields: the closure, and the field.
  Variable* closure = nullptr;
  uint32_t field = 0;

  // These are known once the whole function is checked.
  bool isAssigned = false;
  bool isCaptured = false;
  bool isSetAfterCapture = false;
  bool isRead = false;
  ir::LocalId local;
};

enum class ExprKind : uint8_t {
  /// Something that has been reported.
  Error,

  // Places.
  Variable,
  /// Holds its operand until the end of the statement. One node may stand in several parts of the
  /// tree: the operand is evaluated where the first of them is.
  Temporary,
  /// What an object reference or a `ref` points to.
  Deref,
  /// A field of a place. If it is a closure's, `variable` is the name that it has.
  Field,
  /// Operands: a fixed array's or vector's place, or an array, span, string or pointer; the index.
  Element,

  /// The instruction `op` on values.
  Instruction,
  /// The instruction `op` on a place.
  Access,
  /// `op` is `Assign` or `Exchange`. Operands: the place, and the value, which is evaluated first.
  Store,
  /// Brings `variable` into scope until the end of the block, with its operand as the value.
  Declare,
  /// Drops its operand at once.
  Discard,
  /// Makes a lambda from the variables that it captures.
  Lambda,

  /// Evaluates its operands as parts of one statement, and gives the last.
  Sequence,
  /// Runs its operands as statements in a new scope, and gives the last.
  Block,
  /// Operands: condition, then, else. Each branch is a scope.
  If,
  /// Gives its operand, and then ends the openings that were made in it.
  Closing,
  /// Gives its first operand, or else its second if a `Fail` leaves the first. Each is a scope.
  Attempt,
  /// Leaves the innermost `Attempt`.
  Fail,
  /// Runs its operand at each exit of the enclosing block from here on.
  Defer,
  /// Operands: the body, and the step that follows it or a `continue`.
  Loop,
  /// These two pass over `loopsLeft` loops before the one that they are for.
  Break,
  Continue,
  Return,
};

struct Lambda;

struct Expr {
  bool isPlace() const { return kind >= ExprKind::Variable && kind <= ExprKind::Element; }
  bool is(ir::Op wanted) const {
    return (kind == ExprKind::Instruction || kind == ExprKind::Access) && op == wanted;
  }
  Expr* operand(size_t position = 0) const { return operands[position]; }

  ExprKind kind = ExprKind::Error;
  ir::Op op = ir::Op::Unreachable;
  /// A `Read` that the user wrote as `&place`.
  bool isExplicitBorrow : 1 = false;
  /// An `Element` whose index is known to be in range.
  bool isInRange : 1 = false;
  /// A `Block` that is pure.
  bool isPure : 1 = false;
  /// A `Temporary` that is written to, so that it cannot share its operand's local.
  bool isAssigned : 1 = false;
  /// A `Temporary` that is meant to be changed in place of what it copies.
  bool isWorkingCopy : 1 = false;
  /// A fixed array that was written as `[a, b]`, and so may become a list.
  bool isBracketLiteral : 1 = false;
  /// An `Open` that ends with the call whose argument it is, or with its block. Any other ends with
  /// its statement, or with a `Closing`.
  bool endsWithCall : 1 = false;
  bool endsWithBlock : 1 = false;
  bool isScanned : 1 = false;
  bool isSearchedForReads : 1 = false;
  TypeId type = ir::ErrorType;
  Location location;
  /// The part that a `Field` selects.
  ir::Projection part{ir::Projection::Kind::Field};
  /// A `Temporary`'s local, once its IR is written.
  ir::LocalId local;
  ArrayRef<Expr*> operands;
  /// That of an `Instruction` or an `Access`.
  ir::Detail detail;
  union {
    Variable* variable = nullptr;
    Lambda* lambda;
    size_t loopsLeft;
  };
};

using Exprs = SmallVector<Expr*>;

/// Visits `root` and everything below it, each once.
void forEachExpr(Expr* root, llvm::function_ref<void(Expr*)> visit);

/// The variable or temporary in whose own storage `place` lies, if any.
Expr* rootOf(Expr* place);
/// The field of a closure whose own storage `place` is in, if any.
Variable* closureFieldAt(const Expr* place);
/// Whether `expr` stores in its place, or makes a `ref` that can.
bool writesPlace(const ir::Types& types, const Expr* expr);

/// A lambda's body is checked when it is first called, as its parameters' types may come from
/// there.
struct Lambda {
  size_t parameterCount() const {
    if (!source) return syntax.size() - 1;
    return writesElements ? 2 : 1;
  }

  struct Capture {
    Variable* variable = nullptr;
    /// Where the variable is, if it is a field of a closure.
    Expr* field = nullptr;
    /// A parallel body uses this variable as a place, and so captures a `ref` to it.
    bool isByRef = false;
  };

  /// Which of its captures holds `variable`, if one does.
  std::optional<uint32_t> positionOf(const Variable* variable) const;

  /// A `Lambda`, or a parallel `Foreach`.
  Node syntax;
  FileId file;
  FunctionId function;
  NominalId type;
  SmallVector<Variable*, 4> named;
  /// For a field of a closure, both the field and the closure, until it is known which is needed.
  SmallVector<Capture, 4> captures;
  /// It has become the body of a closure, and its own type and function are not used.
  bool isOwning = false;
  /// What a parallel body loops over. It is among the captures.
  Variable* source = nullptr;
  /// A parallel body that takes its own elements after its position, and has no use for `source`.
  bool writesElements = false;
  bool isUnsafe = false;
  Progress progress = Progress::NotStarted;
  /// Its captures, with those of the lambdas among them.
  size_t heldCount = 0;
};

/// How a closure gets one of its fields from the function that makes it.
struct ClosureField {
  Variable* source;
  /// The name by which the closure's body knows it.
  Variable* field;
  /// Reads `source`, until it is known whether that must move.
  Expr* value;
};

struct TypedBody {
  FunctionId function;
  SmallVector<Variable*, 4> parameters;
  /// Never falls through.
  Expr* root = nullptr;
  Lambda* lambda = nullptr;
  /// For a closure that is kept, the lambda that it wraps, which must hold nothing but copies.
  Lambda* wrapped = nullptr;
  /// For a closure that owns what it names: the part of that which can be copied, and the function
  /// that makes it.
  std::vector<ClosureField> copiedFields;
  FunctionId maker;
};

/// A declared function with all that is generated for it. Their IR is written together, because
/// whether a variable is shared with a lambda depends on every one of them.
struct Unit {
  Unit(Context& context, FunctionId root)
      : context(context), root(root), errorsBefore(context.diagnostics.count()) {}

  /// Gives each function its IR, unless there was an error.
  void finish();
  /// Adds an adapter or a derived function to `Context::generated`.
  void remember(Context::GeneratedKey key, FunctionId function) {
    context.generated[key] = function;
    generatedKeys.push_back(std::move(key));
  }
  /// Forgets all but the first `count` of `generatedKeys`.
  void forgetGeneratedSince(size_t count) {
    for (; generatedKeys.size() > count; generatedKeys.pop_back())
      context.generated.erase(generatedKeys.back());
  }

  Context& context;
  FunctionId root;
  size_t errorsBefore;
  /// It uses something whose error was reported elsewhere.
  bool isPoisoned = false;
  bool opensIsolates = false;
  Arena arena;
  std::deque<Lambda> lambdas;
  DenseMap<NominalId, Lambda*> lambdaOfType;
  /// In the order in which their bodies were begun.
  std::vector<Lambda*> checkedLambdas;
  unsigned undoneLambdas = 0;
  std::vector<TypedBody> bodies;
  /// The keys that it has added to `Context::generated`, in order.
  std::vector<Context::GeneratedKey> generatedKeys;
  /// The keys of the adapters that are being made.
  std::vector<Context::GeneratedKey> adaptersInProgress;
};

/// Warns of the variables that are declared in a body and never read.
void warnOfUnusedLocals(Unit& unit);
/// Warns if `loop` writes through the `ref` that it declares at `binding`, and `source` gives only
/// copies of the elements that it seems to give.
void warnOfWriteToCopies(Context& context, const Expr* source, Location binding, Expr* loop);

/// Finds out how each variable is used, and from that the fields of each lambda.
void settleCaptures(Unit& unit);
/// Gives nothing, and reports it, if the body is past a limit.
std::optional<ir::Body> writeBody(Context& context, const TypedBody& body);

} // namespace glen::sema
