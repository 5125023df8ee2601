// Checks the body of one function or lambda. Its parts are defined in the files named below.
#pragma once

#include "sema/expr_builder.h"
#include "sema/pattern.h"
#include "sema/type_resolver.h"

namespace glen::sema {

/// How an expression may be handed to a parameter or a place.
enum class Passing : uint8_t {
  /// A named owner moves, and a temporary may be borrowed.
  Argument,
  /// As `Argument`, where a temporary would not last.
  Stored,
  /// A place is borrowed.
  Operand,
  /// A place is borrowed, or passed by `ref`.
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

struct Call {
  Symbol name;
  Location location;
  /// Where the name is written, if it is.
  Location nameLocation;
  SmallVector<Argument, 4> arguments;
  SmallVector<TypeId, 2> typeArguments;
  SmallVector<ir::RegionAnnotation, 0> typeArgumentRegions;
  /// The type that the context would like, if any.
  TypeId expected;
  /// Only the library's functions are candidates, private ones included.
  bool isInLibrary = false;
  /// The call looks for an override, so virtual functions are not candidates.
  bool skipsVirtual = false;
};

/// How well arguments fit a candidate. The least wins.
struct Rank {
  auto operator<=>(const Rank&) const = default;

  unsigned conversions = 0;
  bool isGeneric = false;
  Distance distance = Distance::Bound;
  /// Breaks ties in favour of by-value parameters, writable views and the expected result.
  unsigned penalty = 0;
  /// The number of bounds, negated: of two that are met, the one that asks more is more specific.
  int generality = 0;
};

/// A function or a bound, with what a call has decided about it so far.
struct Candidate {
  FunctionId function;
  ir::BoundId bound;
  const ir::Signature* signature = nullptr;
  const ir::Generics* generics = nullptr;
  /// For each type parameter; absent while unknown.
  SmallVector<TypeId, 4> bindings;
  SmallVector<FunctionId, 2> witnesses;
  Rank rank;
};

struct Rejection {
  Candidate candidate;
  Diagnostic reason;
};

/// An expression, or why there is none. With neither, the cause has been reported.
struct Resolution {
  Expr* expr = nullptr;
  std::optional<Diagnostic> failure;
};

/// In the functions below, an `expected` type is a hint: absent if there is none, and `void` if the
/// value is unused. The result may have another type, and may be a place.
class BodyChecker : public ExprBuilder {
public:
  BodyChecker(Unit& unit, FunctionId function, FileId file);

  // body_checker.cpp
  /// Declares the parameters of the function's signature.
  void declareParameters();
  /// Checks a body that gives the function's result, which `end` is the end of.
  void checkFunctionBody(Node body, Location end);
  /// Hands the function to the unit, with a body that gives `result`.
  void finish(Expr* result);
  Expr* report(Resolution resolution, Location location);

  // check_expression.cpp
  Expr* check(Node node, TypeId expected = {});
  Expr* checkValue(Node node, TypeId expected = {}) { return toValue(check(node, expected)); }

  // conversion.cpp
  /// Moves a local that owns something, and borrows any other place.
  Expr* toValue(Expr* expr);
  /// Converts `expr` to `type`, or reports why it cannot be.
  Expr* coerce(Expr* expr, TypeId type, Passing passing = Passing::Stored);

  // overload.cpp
  Resolution resolve(Call& call);
  Expr* callLibrary(StringRef name, ArrayRef<Expr*> arguments, Location location,
                    ArrayRef<TypeId> typeArguments = {});

  // witness.cpp
  /// The call that passes on this function's parameters.
  Call forwardingCall(Symbol name);
  /// Resolves `call` as this function's whole body. Gives the failure, if it fails.
  Resolution finishForwarding(Call& call);
  /// Look-ups also see the packages that declare the arguments' types.
  void lookInHomePackages() { looksInHomePackages_ = true; }

  // check_lambda.cpp
  /// Checks the lambdas that were never called.
  static void checkUncalledLambdas(Unit& unit);

private:
  /// Ends the names that are declared while it exists.
  class NameScope {
  public:
    explicit NameScope(BodyChecker& checker);
    NameScope(const NameScope&) = delete;
    NameScope& operator=(const NameScope&) = delete;
    ~NameScope();

  private:
    BodyChecker& checker_;
    size_t firstHidden_;
  };

  struct LoopState {
    bool hasBreak = false;
  };

  using Exprs = SmallVector<Expr*>;

  /// The head of an `if` or a `while`, with the code that it guards.
  struct Conditional {
    Exprs prelude;
    Expr* condition = nullptr;
    Expr* then = nullptr;
    /// Runs first if the condition is false.
    Exprs otherwise;
  };

  // body_checker.cpp
  Diagnostic& fail(ErrorKind kind, Location location, std::string message);
  Expr* failed(ErrorKind kind, Location location, std::string message, std::string help = "");
  std::string quoted(TypeId type) const { return "`" + types_.name(type) + "`"; }
  Variable* makeVariable(Symbol name, Location location, TypeId type);
  Variable* declareVariable(Symbol name, Location location, TypeId type);
  void bringIntoScope(Variable* variable);
  SmallVector<Symbol> localNames() const;
  void requireUnsafe(Location location, StringRef what);
  TypeId validated(TypeId type, Location location);
  bool isError(const Expr* expr) const { return types_[expr->type].hasError; }
  bool isError(const Pattern* pattern) const { return types_[pattern->type].hasError; }

  // check_expression.cpp
  Expr* checkAs(Node node, TypeId type, Passing passing = Passing::Stored);
  Expr* checkName(Node node, TypeId expected);
  bool namesFunction(Node node);
  Expr* checkUnknownName(Node node);
  Expr* useVariable(Variable* variable, Location location);
  Expr* useConst(ConstId id, Location location);
  Expr* checkLogical(Node node);
  Expr* checkBorrow(Node node, TypeId expected);
  Expr* checkWeakBorrow(Node node);

  // check_literal.cpp
  Expr* checkInteger(Node node, TypeId expected);
  Expr* checkFloat(Node node, TypeId expected);
  TypeId literalType(Node node, TypeId expected);
  bool literalFits(syntax::Untyped kind, TypeId type) const;
  bool isOutOfRange(Node literal, TypeId type) const;
  static TypeId defaultType(syntax::Untyped kind);
  Expr* checkTuple(Node node, TypeId expected);
  Expr* checkArrayLiteral(Node node, TypeId expected);
  Expr* checkNewArray(Node node, TypeId expected);
  Expr* checkNewFixedArray(Node node, TypeId expected);
  Expr* checkStackAlloc(Node node);
  TypeId elementHint(Node written, TypeId expected);

  // check_text.cpp
  Expr* checkInterpolation(Node node);
  Expr* checkPrint(Call& call, Node argument);
  bool isLibraryPrint(const Call& call);
  bool isWrittenDirectly(TypeId type);
  Exprs checkTextParts(Node node);
  Resolution textOf(Expr* value);
  Expr* writeText(ArrayRef<Expr*> parts, bool isPrinted, Location location);

  // check_place.cpp
  Expr* checkMember(Node node);
  Expr* selectField(Expr* owner, Node member);
  Expr* reportNoField(Expr* owner, Node member);
  bool checkAccessible(const ir::Nominal& nominal, const ir::Field& field, Location location);
  Expr* checkIndex(Node node);
  bool hasElements(TypeId type) const;
  Expr* checkRef(Node node);
  Expr* checkSet(Node node, TypeId expected);
  Expr* checkSettable(Node node);
  Expr* checkRepoint(Expr* holder, Expr* ref, Location location);
  Expr* checkCompound(Expr* target, Node node, Exprs& prelude, Expr*& pinned);
  std::optional<Diagnostic> whyNotSettable(Expr* place);
  std::optional<Diagnostic> whyResultNotSettable(Expr* temporary);
  std::optional<Diagnostic> whyPartNotSettable(Expr* part);

  // check_isolate.cpp
  Expr* checkIsolate(Node node);
  Expr* checkIso(Node argument, Location location, bool isReturned);
  Expr* isolate(Expr* value, ir::IsolateProof proof, Location location);
  bool isOpening(Node node);
  Expr* checkOpening(Node node, ArrayRef<Node> allArguments);

  // check_control.cpp
  Expr* checkBlock(Node node, TypeId expected);
  Expr* checkStatement(Node node);
  Expr* checkResult(Node node, TypeId expected);
  bool mustBeUsed(const Expr* expr) const;
  Expr* discard(Expr* expr);
  Expr* discardOnPurpose(Expr* expr);
  Expr* checkPureBlock(Node node, TypeId expected);
  Expr* checkIf(Node node, TypeId expected);
  Conditional checkConditional(Node condition, llvm::function_ref<Expr*()> checkThen);
  Exprs checkBranches(ArrayRef<Node> nodes, TypeId expected,
                      llvm::function_ref<Expr*(size_t, TypeId)> checkBranch);
  TypeId joinTypes(ArrayRef<Expr*> branches, TypeId expected);
  TypeId commonInterface(ArrayRef<Expr*> branches);
  Expr* checkReturn(Node node);
  Expr* returnValue(Expr* value, Location location);
  Expr* checkTry(Node node);
  Expr* failureOf(Expr* operand, ArrayRef<Expr*> cause, Location location);
  Expr* returnLater(std::function<Expr*()> makeValue, Location location);
  Expr* checkLoopExit(Node node);
  Expr* checkDestruct(Node node);

  // check_loop.cpp
  Expr* checkWhile(Node node);
  Expr* checkForeach(Node node, TypeId expected);
  bool isLibraryCall(const Expr* expr, Symbol name) const;
  Expr* loopOver(Expr* source, Node pattern, llvm::function_ref<Expr*(Expr* item)> round);
  Expr* loopOverIterator(Expr* source, llvm::function_ref<Expr*(Expr* item)> round);
  Expr* checkRound(Node loop, Expr* item, TypeId expected);
  Expr* checkParallel(Node node, TypeId expected);
  Expr* checkParallelRound(const Lambda& lambda, Variable* index, TypeId expected);
  bool isRange(TypeId type) const { return types_[type].nominal() == context_.library.range; }

  // check_pattern.cpp
  Expr* checkDeclaration(Node node);
  Expr* declareBinding(Node binding, Node value);
  Expr* checkMatch(Node node, TypeId expected);
  Subject checkSubject(Node node, Exprs& prelude);
  Subject subjectOf(Expr* expr, Exprs& prelude);
  TypeId typeOf(Subject subject);
  TypeId implementerOf(NominalId id, TypeId interface);
  void bindIrrefutable(Node node, Subject subject, CopyOrigin origin, Exprs& statements);
  Pattern* checkPattern(Node node, TypeId type);
  std::string mendBareName(syntax::Name name, TypeId type);
  TypeId patternHint(Node pattern, Node value);
  Pattern* checkBindingPattern(Node node, TypeId type);
  Pattern* checkDestructure(Node node, TypeId type);
  Pattern* checkParts(Node node, TypeId type, uint32_t variant);
  Pattern* checkInstancePattern(Node written, TypeId type,
                                llvm::function_ref<Pattern*(TypeId)> inner);
  Pattern* checkAlternatives(Node node, TypeId type);
  Pattern* checkLiteralPattern(Node node, TypeId type);
  Pattern* poisonedPattern(Node node);
  Pattern* makePattern(Pattern pattern) { return unit_.arena.make(pattern); }
  std::optional<uint32_t> findVariant(TypeId type, Symbol name) const;

  // match_pattern.cpp
  Expr* test(const Pattern& pattern, Expr* place);
  void bind(const Pattern& pattern, Subject subject, CopyOrigin origin, Exprs& statements);
  Exprs takeApart(Expr* owner, uint32_t variant, size_t count, Exprs& statements);
  Expr* consumeOthers(Subject subject, ArrayRef<Pattern*> failed);
  Expr* holdsVariant(Expr* place, uint32_t variant);
  Expr* isInstance(Expr* place, TypeId type);

  // check_call.cpp
  Expr* checkCall(Node node, TypeId expected);
  Expr* checkMethodCall(Node node, TypeId expected);
  Expr* checkOperator(Node node, TypeId expected);
  Expr* checkNamedCall(Call& call, Node name, ArrayRef<Node> arguments);
  Expr* checkDowncast(Call& call);
  bool addTypeArguments(Call& call, Node name);
  void addArgument(Call& call, Node node, Passing passing, size_t arity);
  Expr* finishCall(Call& call, ArrayRef<Node> arguments);
  const ir::Function* findPartialVariant(Symbol name);
  bool needsContext(Node node);
  bool isCallable(Expr* callee);
  bool takesCallable(const Call& call);
  bool takesReceiver(const Call& call, Candidate candidate);

  // operators.cpp
  Expr* tryBuiltinOperator(Call& call);
  Expr* tryConversion(Call& call);
  Resolution resolveIdentity(Call& call);
  Resolution resolveByOtherOperator(Call& call);
  TypeId operandType(const Call& call, ir::Operation operation);
  bool supports(TypeId type, ir::Operation operation) const;
  Expr* valueOf(const Argument& argument, TypeId expected);

  // conversion.cpp
  bool isMovable(const Expr* expr) const;
  TypeId valueType(const Argument& argument);
  Expr* convert(Expr* expr, TypeId type, Passing passing, Rank& rank);
  Expr* convertToRef(Expr* expr, TypeId type, Passing passing, Rank& rank);
  Expr* convertToSpan(Expr* expr, TypeId type, Passing passing, Rank& rank);
  Expr* viewFixedArray(Expr* expr, TypeId type, Passing passing);
  Expr* viewFixedArrayByRef(Expr* ref, TypeId type, Rank& rank);
  Expr* upcast(Expr* value, TypeId type);
  bool implements(TypeId type, TypeId interface);
  SmallVector<TypeId, 2> interfacesOf(TypeId type);
  TypeId spanElement(TypeId id) const;
  TypeId elementOf(TypeId id) const;
  Diagnostic explainMismatch(Expr* expr, TypeId type, Passing passing);

  // overload.cpp
  SmallVector<Candidate, 4> findCandidates(const Call& call, size_t arity);
  SmallVector<Candidate, 4> candidatesAmong(ArrayRef<Names::Entry> entries, const Call& call,
                                            size_t arity);
  ArrayRef<Names::Entry> plausibleOverloads(const Call& call, SmallVector<Names::Entry>& storage);
  Resolution resolveOverloads(Call& call);
  SmallVector<Candidate, 4> rankCandidates(const Call& call);
  Resolution chooseBest(Call& call, ArrayRef<Candidate> ranked);
  Expr* commit(Call& call, const Candidate& candidate);
  void noteUse(const Candidate& candidate);
  void recordCallee(Location name, const Candidate& candidate, TypeId result);
  void recordFailedCall(const Call& call);
  TypeId argumentHint(const Call& call, size_t arity);

  // inference.cpp
  bool fit(const Call& call, Candidate& candidate, TypeId expected, Diagnostic* why = nullptr);
  void deduceFromArguments(const Call& call, Candidate& candidate, TypeId expected);
  void deduceFromArgument(const Argument& argument, TypeId parameter, Candidate& candidate);
  void deduceFromLiterals(const Call& call, Candidate& candidate);
  bool fitArgument(const Argument& argument, const ir::Parameter& parameter, Candidate& candidate,
                   Diagnostic* why);
  bool fitDeferred(Node node, TypeId parameter, Candidate& candidate);
  std::optional<Diagnostic> checkBindings(const Call& call, const Candidate& candidate);
  bool isKnown(TypeId type, const Candidate& candidate) const;
  TypeId instantiate(TypeId type, const Candidate& candidate);

  // call_errors.cpp
  Diagnostic explainNoMatch(const Call& call);
  Diagnostic explainOverloads(const Call& call, std::vector<Rejection> rejections);
  std::optional<Diagnostic> explainMissingBound(const Call& call);
  Diagnostic explainAmbiguity(const Call& call, const Candidate& first, const Candidate& second);
  Diagnostic explainUnknownFunction(const Call& call);
  std::string describeArguments(const Call& call);
  std::string describe(const Candidate& candidate) const;
  Location locationOf(const Candidate& candidate) const;

  // witness.cpp
  std::optional<Diagnostic> meetBounds(const Call& call, Candidate& candidate);
  std::optional<Diagnostic> meetBound(const Call& call, Candidate& candidate, ir::BoundId id);
  FunctionId findAdapter(const ir::Bound& bound, const ir::Signature& signature, Location location,
                         std::optional<Diagnostic>& failure);
  bool dependsOnGenerics(const ir::Signature& signature) const;
  Context::GeneratedKey keyOf(const ir::Function& function, FileId file) const;
  ir::Function makeNested(ir::FunctionKind kind, syntax::Name name, ir::Signature signature);
  void remember(Context::GeneratedKey key, FunctionId function);

  // derive.cpp
  TypeId derivableType(const Call& call);
  Resolution resolveDerived(Call& call, TypeId type);
  Resolution deriveBody(TypeId type);
  using PartVisitor = llvm::function_ref<Expr*(ArrayRef<Expr*> parts, Expr* isFirst)>;
  Expr* forEachPart(TypeId type, PartVisitor visit);
  Expr* forEachVariant(TypeId type, llvm::function_ref<Expr*(uint32_t)> visit);
  Expr* returnIf(Expr* condition, bool result);
  Expr* tagOf(size_t parameter);
  Expr* deriveEqual(TypeId type);
  Expr* deriveLess(TypeId type);
  Expr* deriveHash(TypeId type);
  Expr* deriveText(TypeId type);
  Expr* callOnParts(Symbol name, ArrayRef<Expr*> parts, TypeId result);

  // check_lambda.cpp
  Expr* checkLambda(Node node, Variable* source = nullptr);
  void findCaptures(Node node, SmallVector<Symbol>& hidden, Lambda& lambda);
  Resolution resolveCallable(Call& call);
  Resolution callLambda(Call& call, Lambda& lambda);
  void checkLambdaBody(Lambda& lambda, ArrayRef<ir::Parameter> given, TypeId expected);
  void declareLambdaParameters(Lambda& lambda, ArrayRef<ir::Parameter> given, Exprs& statements);

  // complete.cpp
  static Entity describeVariable(const Variable& variable);
  void completeName();
  void completeMember(const Argument& receiver);

  FunctionId id_;
  ir::Function& function_;
  FileId file_;
  TypeResolver resolver_;
  TypedBody body_;

  DenseMap<Symbol, Variable*> variables_;
  /// For each name that was declared, what it meant before.
  SmallVector<std::pair<Symbol, Variable*>> hidden_;
  unsigned scopeDepth_ = 0;
  LoopState* loop_ = nullptr;
  /// Absent until a lambda's first `return` or its last value decides it.
  TypeId resultType_;
  /// The expression that the function is about to return.
  Node returned_;
  /// The exits whose values wait for that, each with what makes its value.
  std::vector<std::pair<Expr*, std::function<Expr*()>>> waitingExits_;
  /// The expression that stands where a function's name could be meant.
  Node mayBeCallable_;
  bool isUnsafe_ = false;
  bool looksInHomePackages_ = false;
  /// The first part of a derived function that lacks what it needs.
  std::optional<Resolution> derivationFailure_;
};

} // namespace glen::sema
