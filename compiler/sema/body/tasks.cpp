// `spawn`, and the `with` of a mutex or a handle. Each packs what it sends into one tuple, and
// hands that to the library with a function that unpacks it. The library's `T send` does the rest.
#include "sema/body/body_checker.h"
#include "sema/calls/nested.h"

namespace glen::sema {
namespace {

/// Whether the operand of a `spawn` has the form `f(x).join()` or `f(x).detach()`.
bool looksLikeUseOfTask(Node operand) {
  return operand.is(NodeKind::MethodCall) && operand.size() == 2 &&
         llvm::is_contained({"join", "detach"}, spelling(operand[0].symbol())) &&
         (operand[1].is(NodeKind::Call) || operand[1].is(NodeKind::MethodCall));
}

} // namespace

Expr* BodyChecker::pack(ArrayRef<Expr*> values, Location location) {
  if (values.empty()) return nothing(location);
  auto parts = llvm::map_to_vector(values, [](Expr* value) { return value->type; });
  return aggregate(types_.make(TypeKind::Tuple, parts), values, location);
}

/// Gives the values that `pack` took.
Exprs BodyChecker::unpack(Variable* packed, Exprs& statements) {
  size_t count = types_[packed->type].arguments.size();
  Expr* whole = statements.emplace_back(temporary(move(place(packed, packed->location))));
  Exprs values;
  if (types_.isCopyable(packed->type)) {
    for (uint32_t index : llvm::seq<uint32_t>(count))
      values.push_back(borrow(field(whole, index, packed->location)));
    return values;
  }
  for (Expr* part : takeApart(whole, 0, count, statements)) values.push_back(move(part));
  return values;
}

/// Calls a function of the library whose one bound `witness` meets.
Expr* BodyChecker::callWithWitness(StringRef name, ArrayRef<TypeId> typeArguments,
                                   ArrayRef<Expr*> operands, FunctionId witness,
                                   Location location) {
  if (llvm::any_of(typeArguments, [&](TypeId type) { return types_[type].hasError; }))
    return error(location);
  FunctionId id = context_.libraryFunction(name);
  context_.require(id);
  const ir::Function& function = context_.program.functions[id];
  TypeId result = types_.substitute(function.signature.result.id,
                                    {function.generics->parameters, typeArguments});
  Arena& arena = context_.program.arena;
  const ir::Callee* callee = arena.make(ir::Callee{.function = id,
                                                   .typeArguments = arena.copy(typeArguments),
                                                   .witnesses = arena.copy(ArrayRef(witness))});
  return instruction(ir::Op::Call, result, location, operands, callee);
}

Expr* BodyChecker::checkSpawn(Node node) {
  Location location = node.location();
  spawnedCall_ = node[0].location();
  size_t errorsBefore = context_.diagnostics.count();
  Expr* whole = check(node[0]);
  if (isError(whole) && looksLikeUseOfTask(node[0])) {
    context_.diagnostics.takeSince(errorsBefore);
    return failed(ErrorKind::TypeMismatch, node[0].location(),
                  format("`spawn` takes all that follows it, so this `{0}` is not of the task",
                         node[0][0].symbol()),
                  format("write `(spawn f(..)).{0}()`", node[0][0].symbol()));
  }
  if (isError(whole)) return whole;
  Exprs prelude;
  Expr* call = whole;
  for (; call->kind == ExprKind::Sequence; call = call->operands.back())
    llvm::append_range(prelude, call->operands.drop_back());
  bool isWritten = node[0].is(NodeKind::Call) || node[0].is(NodeKind::MethodCall);
  FunctionId callee = call->is(ir::Op::Call) ? call->detail.callee().function : FunctionId();
  if (!isWritten || !call->is(ir::Op::Call) ||
      (callee && context_.program.functions[callee].kind == ir::FunctionKind::Lambda)) {
    return failed(ErrorKind::TypeMismatch, node[0].location(),
                  "`spawn` needs a call of a named function",
                  "put the work in a function, and pass it what it needs");
  }
  for (Expr* operand : call->operands) {
    if (!types_[operand->type].isRef()) continue;
    return failed(ErrorKind::RegionSend, operand->location, "a `ref` cannot go to another task",
                  "pass the value, and give back the new one");
  }
  if (types_.isLinear(call->type))
    return failed(ErrorKind::MoveLinear, location,
                  format("a task may drop its result, and {0} is linear", quoted(call->type)));

  Expr* arguments = pack(call->operands, location);
  TypeId result = call->type == ir::NeverType ? ir::VoidType : call->type;
  ir::Signature signature{.parameters = {{.type = {arguments->type, {}}}}, .result = {result, {}}};
  FunctionId id = context_.program.functions.add(
      makeNested(*this, ir::FunctionKind::Lambda, {intern("spawn"), location}, signature));
  BodyChecker task(unit_, id, file_);
  task.declareParameters();
  Exprs statements;
  Exprs unpacked = task.unpack(task.parameters().front(), statements);
  task.finish(sequence(
      statements, instruction(ir::Op::Call, call->type, call->location, unpacked, call->detail)));
  return sequence(prelude,
                  callWithWitness("startTask", {arguments->type, result}, arguments, id, location));
}

bool BodyChecker::isLockable(TypeId type) const {
  const ir::Nominal* nominal = types_.nominalOf(types_.unborrowed(type));
  return nominal && context_.program.isLibrary(*nominal) &&
         llvm::is_contained({"Mutex", "Handle"}, spelling(nominal->name));
}

bool BodyChecker::isLocking(const Call& call, ArrayRef<Node> arguments) const {
  const Expr* receiver = call.arguments.front().expr;
  return call.name == word::With && arguments.size() == 1 && receiver && isLockable(receiver->type);
}

Expr* BodyChecker::checkLocking(const Call& call, Node lambda) {
  Location location = call.location;
  if (!lambda.is(NodeKind::Lambda) || lambda.size() != 2 || !lambda[1].is(NodeKind::Binding)) {
    return failed(ErrorKind::TypeMismatch, lambda.location(),
                  "`with` takes a lambda of one parameter, written in place",
                  "write `.with(value => ..)`");
  }
  Expr* made = checkLambda(lambda);
  if (isError(made)) return made;
  Lambda& body = *made->lambda;
  Expr* sent = pack(llvm::map_to_vector(body.named,
                                        [&](Variable* variable) {
                                          return toValue(useVariable(variable, lambda.location()));
                                        }),
                    location);

  Expr* owner = borrow(call.arguments.front().expr);
  TypeId held = types_[types_.unborrowed(owner->type)].element();
  ir::Signature signature{
      .parameters = {{.type = {types_.make(TypeKind::Ref, held), {}}, .isLive = true},
                     {.type = {sent->type, {}}}}};
  FunctionId id = context_.program.functions.add(
      makeNested(*this, ir::FunctionKind::Lambda, {intern("with"), lambda.location()}, signature));
  BodyChecker(unit_, id, file_).checkLockedLambda(body, call.expected);
  TypeId result = context_.program.functions[id].signature.result.id;
  return callWithWitness(types_.isReference(owner->type) ? "withMutex" : "withHandle",
                         {held, sent->type, result}, {owner, sent}, id, location);
}

/// This function takes a `ref` to the value, and then a tuple of what the lambda names.
void BodyChecker::checkLockedLambda(Lambda& lambda, TypeId expected) {
  body_.lambda = &lambda;
  lambda.isOwning = true;
  isUnsafe_ = lambda.isUnsafe;
  // A value that the statement discards is still the lambda's own to give.
  resultType_ = {};
  Node written = lambda.syntax[1];
  ir::Parameter& value = function_.signature.parameters.front();
  std::tie(value.name, value.location) = std::pair(written.symbol(), written.location());
  if (TypeId type = written[0] ? resolver_.resolveDeclared(written[0]).id : ir::ErrorType;
      type != ir::ErrorType && type != value.type.id)
    fail(ErrorKind::TypeMismatch, written[0].location(),
         format("expected {0}, but this parameter is {1}", quoted(value.type.id), quoted(type)));
  declareParameters();

  Exprs bindings;
  DenseSet<Variable*> sent;
  Exprs unpacked = unpack(body_.parameters.back(), bindings);
  for (auto [outer, given] : llvm::zip(lambda.named, unpacked)) {
    Variable* inner = makeVariable(outer->name, outer->location, given->type);
    bringIntoScope(inner);
    bindings.push_back(declare(inner, given));
    sent.insert(inner);
  }
  size_t firstBody = unit_.bodies.size();
  finish(checkLambdaResult(lambda, expected == ir::VoidType ? TypeId() : expected, bindings));
  function_.signature.result.id = resultType_ ? resultType_ : ir::VoidType;
  for (const TypedBody& body : llvm::drop_begin(unit_.bodies, firstBody)) {
    forEachExpr(body.root, [&](Expr* expr) {
      Expr* root = writesPlace(types_, expr) ? rootOf(expr->operand()) : nullptr;
      if (!root || root->kind != ExprKind::Variable || !sent.contains(root->variable)) return;
      fail(ErrorKind::RegionSend, expr->location,
           format("`{0}` was sent into this lambda, so to set it would change nothing outside",
                  root->variable->name))
          .help("give the new value as the lambda's result");
    });
  }
}

} // namespace glen::sema
