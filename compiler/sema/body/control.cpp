// Blocks, branches and exits.
#include "sema/body/body_checker.h"
#include "sema/patterns/checker.h"
#include "sema/patterns/matcher.h"
#include "support/internal_error.h"

namespace glen::sema {

Expr* BodyChecker::checkBlock(Node node, TypeId expected) {
  NameScope scope(*this);
  bool isValued = node.has(NodeFlag::Valued);
  Exprs statements;
  for (size_t index : llvm::seq(node.size() - (isValued ? 1 : 0)))
    statements.push_back(checkStatement(node[index]));
  auto* exit = llvm::find_if(statements, [](Expr* expr) { return expr->type == ir::NeverType; });
  size_t unreached = exit - statements.begin() + 1;
  if (unreached < node.size() && !context_.program.isLibrary(function_)) {
    context_.diagnostics
        .warn(ErrorKind::UnusedStatement, node[unreached].location(), "this is never reached")
        .note(node[unreached - 1].location(), "nothing comes after this");
  }
  // A `return` among those statements may have decided a lambda's result.
  if (!expected && body_.lambda && node == body_.lambda->syntax[0]) expected = resultType_;
  return block(statements,
               isValued ? checkResult(node.last(), expected) : nothing(node.location()));
}

Expr* BodyChecker::checkStatement(Node node) {
  WorkingOn working(node.location());
  if (!node.is(NodeKind::Lambda)) return discard(check(node, ir::VoidType));
  return discard(failed(ErrorKind::SyntaxForeign, node.location(),
                        "this makes a lambda, and never calls it",
                        "a bare `{ }` is a lambda; for a block, write `block { }`"));
}

/// Whether to discard `expr` would hide a failure. The old value that `set` yields need not be
/// used.
bool BodyChecker::mustBeUsed(const Expr* expr) const {
  while (expr->kind == ExprKind::Sequence) expr = expr->operands.back();
  return expr->kind != ExprKind::Store &&
         types_[types_.unborrowed(expr->type)].nominal() == context_.library.result;
}

Expr* BodyChecker::discard(Expr* expr) {
  if (mustBeUsed(expr)) {
    fail(ErrorKind::TypeUnusedResult, expr->location,
         format("this {0} is not used, so a failure would go unseen", quoted(expr->type)))
        .help("handle it with `?`, `expect(..)` or `match`; or discard it on purpose: `_ = ..;`");
  }
  return discardOnPurpose(expr);
}

Expr* BodyChecker::discardOnPurpose(Expr* expr) {
  bool hasNoValue = expr->type == ir::VoidType || expr->type == ir::NeverType;
  if (hasNoValue && !expr->isPlace()) return expr;
  // The place that a call returns is not read unless something uses it.
  bool isReturnedPlace = expr->kind == ExprKind::Deref && expr->operand()->is(ir::Op::Call);
  return sequence(isReturnedPlace ? expr->operand() : toValue(expr), nothing(expr->location));
}

/// Checks the value of a block or branch. A view is made here, while its place is still known.
Expr* BodyChecker::checkResult(Node node, TypeId expected) {
  if (expected == ir::VoidType) return checkStatement(node);
  Expr* expr = check(node, expected);
  if (expected && types_[expected].isSpan() &&
      (expr->isPlace() || expr->isExplicitBorrow || expr->is(ir::Op::Constant))) {
    if (Expr* view = convert(expr, expected, Passing::Stored)) return view;
  }
  return toValue(expr);
}

Expr* BodyChecker::checkPureBlock(Node node, TypeId expected) {
  Expr* expr = checkBlock(node[0], expected);
  expr->isPure = true;
  expr->location = node.location();
  return expr;
}

/// `checkThen` runs where the names that the condition binds are in scope.
BodyChecker::Conditional BodyChecker::checkConditional(Node condition,
                                                       llvm::function_ref<Expr*()> checkThen) {
  if (!condition.is(NodeKind::PatternTest))
    return {.condition = checkAs(condition, ir::BoolType), .then = checkThen()};
  Conditional checked;
  Location location = condition.location();
  Subject subject = checkSubject(condition[1], checked.prelude);
  NameScope scope(*this);
  bool isComparison = condition[0].is(NodeKind::Binding) && !condition[0][0];
  if (isComparison) {
    fail(ErrorKind::SyntaxForeign, location, "this condition only declares a name")
        .help("to compare, write `==`");
  }
  Pattern* pattern = isComparison && variables_.lookup(condition[0].symbol())
                         ? PatternChecker(*this).poisoned({})
                         : PatternChecker(*this).check(condition[0], subject);
  Exprs bindings;
  Matcher(*this).bind(*pattern, subject, CopyOrigin::Pattern, bindings);
  checked.then = block(sequence(bindings, nothing(location)), checkThen());
  checked.otherwise.push_back(Matcher(*this).consumeOthers(subject, pattern));
  Expr* matches = Matcher(*this).test(*pattern, subject.place);
  checked.condition = matches ? matches : boolean(true, location);
  return checked;
}

Expr* BodyChecker::checkIf(Node node, TypeId expected) {
  Conditional head;
  auto checkBranch = [&](size_t index, TypeId wanted) {
    if (index == 1) return checkResult(node[2], wanted);
    head = checkConditional(node[0], [&] { return checkResult(node[1], wanted); });
    return head.then;
  };
  Exprs branches = node[2] ? checkBranches({node[1], node[2]}, expected, checkBranch)
                           : Exprs{checkBranch(0, ir::VoidType), nothing(node.location())};
  Expr* whole = branch(head.condition, branches[0], sequence(head.otherwise, branches[1]));
  whole->location = node.location();
  return sequence(head.prelude, whole);
}

/// Checks expressions that must agree in type. Those that take their type from the context are
/// checked after the others, which then are their context.
Exprs BodyChecker::checkBranches(ArrayRef<Node> nodes, TypeId expected,
                                 llvm::function_ref<Expr*(size_t, TypeId)> checkBranch) {
  Exprs branches(nodes.size());
  TypeId hint = expected;
  auto checkAt = [&](size_t index) {
    TypeId type = (branches[index] = checkBranch(index, hint))->type;
    if (!hint && type != ir::NeverType && type != ir::VoidType) hint = type;
  };
  for (auto [index, node] : llvm::enumerate(nodes))
    if (expected == ir::VoidType || !needsContext(node)) checkAt(index);
  auto isFloat = [](Node node) { return node.untyped() == syntax::Untyped::Float; };
  if (!hint && llvm::any_of(nodes, isFloat)) hint = ir::FloatType;
  for (size_t index : llvm::seq(nodes.size()))
    if (!branches[index]) checkAt(index);

  TypeId type = joinTypes(branches, expected);
  for (Expr*& expr : branches) expr = type == ir::VoidType ? discard(expr) : coerce(expr, type);
  return branches;
}

TypeId BodyChecker::joinTypes(ArrayRef<Expr*> branches, TypeId expected) {
  Exprs values =
      llvm::filter_to_vector(branches, [](Expr* expr) { return expr->type != ir::NeverType; });
  if (values.empty()) return ir::NeverType;
  if (llvm::any_of(values, [&](Expr* expr) { return isError(expr); })) return ir::ErrorType;
  auto fitsAll = [&](TypeId type) {
    return llvm::all_of(values, [&](Expr* expr) { return convert(expr, type, Passing::Stored); });
  };
  auto differs = [&](Expr* expr) { return expr->type != values.front()->type; };
  auto* other = llvm::find_if(values, differs);
  bool wantsInterface = expected && types_.nominalOf(types_.unborrowed(expected));
  if (expected && (other != values.end() || wantsInterface) && fitsAll(expected)) return expected;
  if (other == values.end()) return values.front()->type;
  for (TypeId type : {values.front()->type, (*other)->type, commonInterface(values)})
    if (type && fitsAll(type)) return type;
  return expected ? expected : values.front()->type;
}

/// The one interface that the values all have, held as the first of them is held.
TypeId BodyChecker::commonInterface(ArrayRef<Expr*> branches) {
  TypeId first = branches.front()->type;
  SmallVector<TypeId, 2> shared = interfacesOf(types_.unborrowed(first));
  for (Expr* expr : branches) {
    TypeId type = types_.unborrowed(expr->type);
    llvm::erase_if(shared, [&](TypeId interface) {
      return type != interface && !implements(type, interface);
    });
  }
  if (shared.size() != 1) return {};
  return types_.is(first, TypeKind::Borrow) ? types_.borrow(shared.front()) : shared.front();
}

Expr* BodyChecker::checkReturn(Node node) {
  if (!node[0]) return returnValue(nothing(node.location()), node.location());
  Node value = node[0];
  if (!resultType_ && value.is(NodeKind::Call) && needsContext(value) &&
      !function_.isParallelBody && body_.lambda) {
    Call call{.name = value[0].symbol(), .location = value.location()};
    call.nameLocation = value[0].location();
    for (Node argument : value.children(1)) call.arguments.push_back({checkValue(argument)});
    return returnLater(
        [this, call]() mutable {
          call.expected = resultType_;
          return finishCall(call, {});
        },
        node.location());
  }
  return returnValue(check(value, resultType_ == ir::VoidType ? TypeId() : resultType_),
                     node.location());
}

/// An early exit such as `return None()` takes its type from a lambda's result, which may come
/// later.
Expr* BodyChecker::returnLater(std::function<Expr*()> makeValue, Location location) {
  if (resultType_ || !body_.lambda || function_.isParallelBody)
    return returnValue(makeValue(), location);
  Expr* leave = exit(ExprKind::Return, location);
  waitingExits_.emplace_back(leave, std::move(makeValue));
  return leave;
}

Expr* BodyChecker::returnValue(Expr* value, Location location) {
  if (function_.isParallelBody && scopeDepth_ > 0) {
    fail(ErrorKind::RegionParallelExit, location, "an iteration of a parallel loop cannot return")
        .help("give the outcome as the iteration's value, and look at the results after the loop");
    return exit(ExprKind::Return, location, error(location));
  }
  if (function_.kind == ir::FunctionKind::Initializer && scopeDepth_ > 0)
    return failed(ErrorKind::SyntaxMisplaced, location,
                  "a constant has no function to return from");
  Expr* last = value;
  while (last->kind == ExprKind::Block && !last->isPure) last = last->operands.back();
  if (last->is(ir::Op::Isolate) && last->detail.isolateProof() == ir::IsolateProof::FreshCall &&
      !function_.isNested())
    last->detail = ir::IsolateProof::Returned;
  if (!resultType_ && value->type != ir::NeverType) resultType_ = toValue(value)->type;
  return exit(ExprKind::Return, location, resultType_ ? coerce(value, resultType_) : value);
}

Expr* BodyChecker::checkTry(Node node) {
  Location location = node.location();
  Expr* operand = checkValue(node[0]);
  if (isError(operand) || resultType_ == ir::ErrorType) return error(location);
  NominalId kind = types_[types_.unborrowed(operand->type)].nominal();
  if (kind != context_.library.opt && kind != context_.library.result) {
    return failed(ErrorKind::TypeTry, location,
                  format("`?` needs an `Opt` or a `Result`, not {0}", quoted(operand->type)));
  }
  Exprs prelude;
  Subject subject = subjectOf(operand, prelude);
  // Both enums have their success first, and their failure second.
  auto unwrap = [&](uint32_t variant, Exprs& steps) {
    size_t count = types_.nominals[kind].variants[variant].fields.size();
    Exprs parts = subject.isOwned ? takeApart(subject.place, variant, count, steps) : Exprs();
    if (count == 0) return static_cast<Expr*>(nullptr);
    return subject.isOwned ? move(parts[0]) : borrow(field(subject.place, 0, location, variant));
  };
  Exprs failing;
  Exprs cause;
  if (Expr* part = unwrap(1, failing)) cause.push_back(part);
  Expr* leave = sequence(
      failing, returnLater([=, this] { return failureOf(operand, cause, location); }, location));
  prelude.push_back(branch(holdsVariant(subject.place, 1), leave, nothing(location)));
  Expr* value = unwrap(0, prelude);
  return sequence(prelude, value);
}

/// The `None` or `Err` that `operand?` returns.
Expr* BodyChecker::failureOf(Expr* operand, ArrayRef<Expr*> cause, Location location) {
  if (function_.isParallelBody || resultType_ == ir::ErrorType) return error(location);
  NominalId kind = types_[types_.unborrowed(operand->type)].nominal();
  if (!resultType_ || types_[resultType_].nominal() != kind) {
    return failed(ErrorKind::TypeTry, location,
                  format("`?` may return a failed `{0}`, but this {1}'s result is {2}",
                         types_.nominals[kind].name, body_.lambda ? "lambda" : "function",
                         resultType_ ? quoted(resultType_) : "not known"),
                  "handle both cases with `match`, or use `expect(message)`");
  }
  if (cause.empty()) return variant(resultType_, 1, {}, location);
  return variant(resultType_, 1, coerce(cause.front(), types_[resultType_].arguments[1]), location);
}

Expr* BodyChecker::checkLoopExit(Node node) {
  bool isBreak = node.is(NodeKind::Break);
  if (loop_) {
    loop_->hasBreak |= isBreak;
    return exit(isBreak ? ExprKind::Break : ExprKind::Continue, node.location());
  }
  if (function_.isParallelBody && !isBreak && resultType_ == ir::VoidType)
    return exit(ExprKind::Return, node.location(), nothing(node.location()));
  if (function_.isParallelBody) {
    fail(ErrorKind::RegionParallelExit, node.location(),
         isBreak
             ? "every iteration of a parallel loop runs, so none can leave the loop"
             : "every iteration of this parallel loop must give a value, so none can be skipped");
  } else {
    fail(ErrorKind::SyntaxMisplaced, node.location(),
         format("this `{0}` is not inside a loop", isBreak ? "break" : "continue"));
  }
  return exit(ExprKind::Error, node.location());
}

Expr* BodyChecker::checkDestruct(Node node) {
  Expr* value = checkValue(node[0]);
  if (isError(value)) return value;
  const ir::Nominal* nominal = types_.nominalOf(value->type);
  if (!nominal || nominal->kind >= ir::NominalKind::Enum) {
    return failed(ErrorKind::TypeMismatch, node[0].location(),
                  format("`destruct` needs an owned struct, not {0}", quoted(value->type)));
  }
  Expr* owner = temporary(value);
  Exprs steps{owner};
  if (!types_.isCopyable(value->type)) {
    for (Expr* part : takeApart(owner, 0, nominal->variants.front().fields.size(), steps))
      steps.push_back(make(ExprKind::Discard, ir::VoidType, node.location(), part));
  }
  return sequence(steps, nothing(node.location()));
}

} // namespace glen::sema
