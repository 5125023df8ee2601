// Walks the syntax of one function or lambda, and gives its checked tree. It keeps the names in
// scope and the state of exits. The parts of the walk are defined in the files named below.
#pragma once

#include "sema/calls/resolver.h"
#include "sema/declare/type_resolver.h"

namespace glen::sema {

/// In the functions below, an `expected` type is a hint: absent if there is none, and `void` if the
/// value is unused. The result may have another type, and may be a place.
class BodyChecker : public Converter {
public:
  BodyChecker(Unit& unit, FunctionId function, FileId file);

  const ir::Function& function() const { return function_; }
  ArrayRef<Variable*> parameters() const { return body_.parameters; }
  FileId file() const { return file_; }
  CallResolver& calls() { return calls_; }
  TypeResolver& typeResolver() { return resolver_; }

  // body_checker.cpp
  /// Declares the parameters of the function's signature.
  void declareParameters();
  /// Checks a body that gives the function's result, which `end` is the end of.
  void checkFunctionBody(Node body, Location end);
  /// Hands the function to the unit, with a body that gives `result`.
  void finish(Expr* result);
  /// The type of what the body has been found to give, or absent if it never gives anything.
  TypeId resultType() const { return resultType_; }
  /// The call that passes on this function's parameters.
  Call forwardingCall(Symbol name);
  /// Resolves `call` as this function's whole body. Gives the failure, if it fails.
  Resolution finishForwarding(const Call& call);

  Variable* makeVariable(Symbol name, Location location, TypeId type);
  Variable* declareVariable(Symbol name, Location location, TypeId type);
  void bringIntoScope(Variable* variable);

  Diagnostic& fail(ErrorKind kind, Location location, std::string message);
  Expr* failed(ErrorKind kind, Location location, std::string message, std::string help = "");
  Expr* report(Resolution resolution, Location location);
  /// Converts `expr` to `type`, or reports why it cannot be.
  Expr* coerce(Expr* expr, TypeId type, Passing passing = Passing::Stored);

  // expressions.cpp
  Expr* check(Node node, TypeId expected = {});
  Expr* checkValue(Node node, TypeId expected = {}) { return toValue(check(node, expected)); }
  Expr* checkAs(Node node, TypeId type, Passing passing = Passing::Stored);
  Expr* useVariable(Variable* variable, Location location);

  // qualified.cpp
  /// Whether a pattern is the name of a constant, and no new name.
  bool namesConstant(Node pattern);
  Expr* checkConstantPattern(Node pattern);

  // places.cpp
  Expr* checkSettable(Node node);
  bool checkAccessible(const ir::Nominal& nominal, const ir::Field& field, Location location);

  // overloads.cpp
  Resolution resolve(const Call& call);
  Expr* callLibrary(StringRef name, ArrayRef<Expr*> arguments, Location location,
                    ArrayRef<TypeId> typeArguments = {});
  /// Makes a variant of a declared type, whether or not its constructor is visible here.
  Expr* construct(TypeId type, uint32_t variant, ArrayRef<Expr*> fields, Location location);

  // lambdas.cpp
  /// Checks a lambda as this function's body, which has the closure as parameter `self`.
  Expr* checkOwningLambda(Lambda& lambda, size_t self);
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
    Symbol label;
    LoopState* outer = nullptr;
    bool hasBreak = false;
  };

  /// The head of an `if` or a `while`, with the code that it guards.
  struct Conditional {
    Exprs prelude;
    /// Null for a chain, whose `then` holds its tests and fails if one does.
    Expr* condition = nullptr;
    Expr* then = nullptr;
    /// Runs first if the condition is false.
    Exprs otherwise;
  };

  // body_checker.cpp
  SmallVector<Symbol> localNames() const;
  void requireUnsafe(Location location, StringRef what);
  TypeId validated(TypeId type, Location location);

  // expressions.cpp
  Expr* checkPossibleCallee(Node node, TypeId expected = {});
  Expr* checkName(Node node, TypeId expected, bool mayBeCalled);
  bool namesFunction(Node node, bool mayBeCalled);
  Expr* nameFunction(Symbol name, ArrayRef<Candidate> named, FileId from, Location location);
  Expr* checkUnknownName(Node node);
  Expr* useConst(ConstId id, Location location);
  Expr* checkLogical(Node node);
  Expr* checkBorrow(Node node, TypeId expected);
  Expr* checkWeakBorrow(Node node);

  // qualified.cpp
  Qualifier qualifierOf(Node node);
  Expr* checkQualifiedName(Node node, Qualifier qualifier);
  Expr* checkCallOfType(Call& call, Node name, ArrayRef<Node> arguments);
  Expr* buildInterface(Call& call, NominalId interface);

  // literals.cpp
  Expr* buildCollection(Expr* literal, TypeId type);
  Expr* checkInteger(Node node, TypeId expected);
  Expr* checkFloat(Node node, TypeId expected);
  Expr* checkTuple(Node node, TypeId expected);
  Expr* checkArrayLiteral(Node node, TypeId expected);
  Expr* checkNewArray(Node node, TypeId expected);
  Expr* checkNewFixedArray(Node node, TypeId expected);
  Expr* checkStackAlloc(Node node);
  TypeId elementHint(Node written, TypeId expected);

  // text.cpp
  Expr* checkInterpolation(Node node);
  Expr* checkPrint(Call& call, Node argument);
  bool isLibraryPrint(const Call& call);
  bool isWrittenDirectly(TypeId type);
  Exprs checkTextParts(Node node);
  Resolution textOf(Expr* value);
  Expr* checkFormatted(Node node);
  Expr* writeText(ArrayRef<Expr*> parts, bool isPrinted, Location location);

  // places.cpp
  Expr* checkMember(Node node);
  Expr* selectField(Expr* owner, Node member);
  Expr* reportNoField(Expr* owner, Node member);
  Expr* checkIndex(Node node);
  Expr* checkOpenIndex(Call& call, Node range);
  Expr* checkRef(Node node);
  Expr* checkSet(Node node, TypeId expected);
  Expr* checkRepoint(Expr* holder, Expr* ref, Location location);
  Expr* checkCompound(Expr* target, Node node, Exprs& prelude, Expr*& pinned);

  // isolates.cpp
  Expr* checkIsolate(Node node);
  Expr* checkIso(Node argument, Location location, TypeId expected);
  Expr* isolate(Expr* value, ir::IsolateProof proof, Location location);
  Expr* open(Expr* isolate, Node member);
  Expr* closeOpeningsAfter(Expr* value);
  void closeOpeningsAtCall(const Call& call, Expr* made);

  // parallel.cpp
  Expr* checkParallel(Node node, TypeId expected);
  Expr* checkWritingLoop(Node node, Expr* source, TypeId expected);
  Expr* runIterations(StringRef runner, Expr* argument, Expr* body, TypeId expected);
  bool checkWritableElements(Node loop, TypeId element);
  Expr* checkParallelIteration(const Lambda& lambda, TypeId expected);

  // tasks.cpp
  Expr* checkSpawn(Node node);
  bool isLockable(TypeId type) const;
  bool isLocking(const Call& call, ArrayRef<Node> arguments) const;
  Expr* checkLocking(const Call& call, Node lambda);
  void checkLockedLambda(Lambda& lambda, TypeId expected);
  Expr* pack(ArrayRef<Expr*> values, Location location);
  Exprs unpack(Variable* packed, Exprs& statements);
  Expr* callWithWitness(StringRef name, ArrayRef<TypeId> typeArguments, ArrayRef<Expr*> operands,
                        FunctionId witness, Location location);

  // c_calls.cpp
  Expr* makeCPointer(Expr* callable, TypeId type);
  Resolution callCPointer(const Call& call, TypeId type);
  Expr* checkVariadicCall(Call& call);
  Expr* promote(const Argument& argument);
  Resolution callExtern(const Call& call, ir::Function function);

  // unions.cpp
  Expr* makeUnion(const Call& call, NominalId id, ArrayRef<Node> arguments);

  // control.cpp
  Expr* checkBlock(Node node, TypeId expected);
  Expr* checkStatement(Node node);
  Expr* checkResult(Node node, TypeId expected);
  bool mustBeUsed(const Expr* expr) const;
  Expr* discard(Expr* expr);
  Expr* discardOnPurpose(Expr* expr);
  Expr* checkPureBlock(Node node, TypeId expected);
  Expr* checkDefer(Node node);
  Expr* checkDestruct(Node node);

  // branches.cpp
  Expr* checkIf(Node node, TypeId expected);
  Conditional checkConditional(Node condition, llvm::function_ref<Expr*()> checkThen);
  Expr* checkChain(ArrayRef<Node> links, llvm::function_ref<Expr*()> checkThen);
  Expr* choose(const Conditional& head, Expr* then, Expr* otherwise);
  Exprs checkBranches(ArrayRef<Node> nodes, TypeId expected,
                      llvm::function_ref<Expr*(size_t, TypeId)> checkBranch);
  TypeId openTypeOf(Node node);
  TypeId joinTypes(ArrayRef<Expr*> branches, TypeId expected);
  TypeId commonInterface(ArrayRef<Expr*> branches);

  // exits.cpp
  Expr* checkReturn(Node node);
  Expr* returnValue(Expr* value, Location location);
  Expr* checkTry(Node node);
  Expr* failureOf(Expr* operand, ArrayRef<Expr*> cause, Location location);
  Expr* convertError(Expr* cause, TypeId wanted, Location location);
  Expr* failTest(ArrayRef<Expr*> cause, Location location);
  Expr* returnLater(std::function<Expr*()> makeValue, Location location);
  Expr* checkLoopExit(Node node);
  Expr* rejectLeavingDefer(StringRef keyword, Location location);

  // loops.cpp
  Expr* checkWhile(Node node);
  Expr* checkForeach(Node node, TypeId expected);
  bool isLibraryCall(const Expr* expr, Symbol name) const;
  Expr* loopOver(Expr* source, Node pattern, llvm::function_ref<Expr*(Expr* item)> iteration);
  Expr* loopOverIterator(Expr* source, llvm::function_ref<Expr*(Expr* item)> iteration);
  Expr* checkIteration(Node loop, Expr* item, TypeId expected);
  bool isRange(TypeId type) const { return types_[type].nominal() == context_.library.range; }

  // bindings.cpp
  Expr* checkDeclaration(Node node);
  Expr* declareBinding(Node binding, Node value);
  TypeId patternHint(Node pattern, Node value);
  Expr* checkMatch(Node node, TypeId expected);
  Expr* checkGuard(Node arm, Subject subject);
  Subject checkSubject(Node node, Exprs& prelude, bool isCondition = false);
  void bindIrrefutable(Node node, Subject subject, CopyOrigin origin, Exprs& statements);

  // calls.cpp
  Expr* checkCall(Node node, TypeId expected);
  Expr* checkMethodCall(Node node, TypeId expected);
  Expr* checkOperator(Node node, TypeId expected);
  Expr* checkNamedCall(Call& call, Node name, ArrayRef<Node> arguments);
  Expr* callableField(const Call& call);
  Expr* checkDowncast(Call& call);
  bool addTypeArguments(Call& call, Node name);
  void addArgument(Call& call, Node node, Passing passing, size_t arity);
  void addArguments(Call& call, ArrayRef<Node> arguments);
  Expr* finishCall(Call& call, ArrayRef<Node> arguments);
  bool needsContext(Node node);

  // overloads.cpp
  Resolution resolveOverloads(const Call& call);
  Resolution chooseBest(const Call& call, ArrayRef<Candidate> ranked);
  Expr* commit(const Call& call, const Candidate& candidate);
  Exprs arrangeOperands(const Call& call, const Candidate& candidate, Exprs written,
                        Exprs& prelude);
  const ir::Callee* calleeOf(const Call& call, const Candidate& candidate, FunctionId function);
  void noteUse(const Candidate& candidate, FileId from);
  void recordCallee(Location name, const Candidate& candidate, TypeId result);
  void recordFailedCall(const Call& call);

  // lambdas.cpp
  Expr* checkLambda(Node node, Variable* source = nullptr);
  void findCaptures(Node node, SmallVector<Symbol>& hidden, Lambda& lambda);
  Resolution resolveCallable(const Call& call);
  Resolution callFunctionValue(const Call& call, TypeId type);
  Resolution callLambda(Call call, Lambda& lambda);
  void checkLambdaBody(Lambda& lambda, ArrayRef<ir::Parameter> given, TypeId expected);
  Expr* checkLambdaResult(Lambda& lambda, TypeId expected, ArrayRef<Expr*> bindings);
  void bindLambdaPatterns(const Lambda& lambda, ArrayRef<Variable*> parameters, Exprs& statements);
  void declareLambdaParameters(Lambda& lambda, ArrayRef<ir::Parameter> given, Exprs& statements);

  // index/complete.cpp
  static Entity describeVariable(const Variable& variable);
  void completeName();
  void completeQualified(Qualifier qualifier);
  void completeMember(const Argument& receiver);

  FileId file_;
  CallResolver calls_;
  TypeResolver resolver_;
  TypedBody body_;

  DenseMap<Symbol, Variable*> variables_;
  /// For each name that was declared, what it meant before.
  SmallVector<std::pair<Symbol, Variable*>> hidden_;
  unsigned scopeDepth_ = 0;
  LoopState* loop_ = nullptr;
  /// Where the call is that the latest `spawn` runs. It must stay one call.
  Location spawnedCall_;
  /// Absent until a lambda's first `return` or its last value decides it.
  TypeId resultType_;
  /// The exits whose values wait for that, each with what makes its value.
  std::vector<std::pair<Expr*, std::function<Expr*()>>> waitingExits_;
  bool isUnsafe_ = false;
  bool isInDefer_ = false;
  /// The place of the `set` that is being checked, unless that also reads it.
  Node overwritten_;
};

} // namespace glen::sema
