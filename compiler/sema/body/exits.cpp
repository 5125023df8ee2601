// `return`, `?`, `break` and `continue`.
#include "sema/body/body_checker.h"

namespace glen::sema {

Expr* BodyChecker::rejectLeavingDefer(StringRef keyword, Location location) {
  fail(ErrorKind::SyntaxMisplaced, location, format("`{0}` cannot leave a `defer`", keyword))
      .help("deferred code runs while its block is being left already; handle the failure here");
  return exit(ExprKind::Error, location);
}

Expr* BodyChecker::checkReturn(Node node) {
  if (isInDefer_) return rejectLeavingDefer("return", node.location());
  if (!node[0]) return returnValue(nothing(node.location()), node.location());
  Node value = node[0];
  if (!resultType_ && value.is(NodeKind::Call) && needsContext(value) &&
      !value.last().is(NodeKind::NamedArgument) && !function_.isParallelBody && body_.lambda) {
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
  if (isInDefer_) rejectLeavingDefer("?", location);
  if (isError(operand) || resultType_ == ir::ErrorType || isInDefer_) return error(location);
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
  auto makeFailure = [=, this] { return failureOf(operand, cause, location); };
  Expr* leave = sequence(failing, function_.kind == ir::FunctionKind::Test
                                      ? failTest(cause, location)
                                      : returnLater(makeFailure, location));
  prelude.push_back(branch(holdsVariant(subject.place, 1), leave, nothing(location)));
  Expr* value = unwrap(0, prelude);
  return sequence(prelude, value);
}

/// The `None` or `Err` that `operand?` returns.
Expr* BodyChecker::failureOf(Expr* operand, ArrayRef<Expr*> cause, Location location) {
  if (function_.isParallelBody || resultType_ == ir::ErrorType) return error(location);
  NominalId kind = types_[types_.unborrowed(operand->type)].nominal();
  NominalId wanted = resultType_ ? types_[resultType_].nominal() : NominalId();
  if (wanted != kind) {
    return failed(ErrorKind::TypeTry, location,
                  format("`?` may return a failed `{0}`, but this {1}'s result is {2}",
                         types_.nominals[kind].name, body_.lambda ? "lambda" : "function",
                         resultType_ ? quoted(resultType_) : "not known"),
                  wanted == context_.library.result
                      ? "say what a `None` means, as in `.okOr(Error(\"no number\"))?`"
                      : "handle both cases with `match`, or use `expect(message)`");
  }
  if (cause.empty()) return variant(resultType_, 1, {}, location);
  return variant(resultType_, 1,
                 convertError(cause.front(), types_[resultType_].arguments[1], location), location);
}

/// A function that is named as the wanted type converts to it, and `str` converts to `Error`.
Expr* BodyChecker::convertError(Expr* cause, TypeId wanted, Location location) {
  const ir::Nominal* nominal = types_.nominalOf(wanted);
  if (!nominal || convert(cause, wanted, Passing::Stored)) return coerce(cause, wanted);
  Call call{
      .name = nominal->name, .location = location, .arguments = {{cause}}, .expected = wanted};
  // The function stands here, or else beside the type.
  if (calls_.rankCandidates(call).empty()) call.qualifier = {nominal->package};
  SmallVector<Candidate, 4> ranked = calls_.rankCandidates(call);
  auto isVariant = [&](const Candidate& candidate) {
    return candidate.function &&
           context_.program.functions[candidate.function].kind == ir::FunctionKind::Constructor &&
           types_.is(candidate.signature->result.id, ir::NominalKind::Enum);
  };
  llvm::erase_if(ranked, isVariant);
  if (!ranked.empty()) return coerce(report(chooseBest(call, ranked), location), wanted);

  bool isLibraryError = types_[wanted].nominal() == context_.library.error;
  Call text{.name = word::Str,
            .location = location,
            .arguments = {{cause, Passing::Operand}},
            .looksInHomePackages = true};
  if (Expr* message = isLibraryError ? resolve(text).expr : nullptr)
    return callLibrary("Error", message, location);
  std::string given = types_.name(cause->type);
  return failed(ErrorKind::TypeTry, location,
                format("`?` cannot turn {0} into this function's error, {1}", quoted(cause->type),
                       quoted(wanted)),
                isLibraryError ? format("declare `func str(error &{0}) str`", given)
                               : format("declare `func {0}(error {1}) {2}`", nominal->name, given,
                                        types_.name(wanted)));
}

/// In a test, `?` panics, with the error's text if it has any.
Expr* BodyChecker::failTest(ArrayRef<Expr*> cause, Location location) {
  Expr* message = string(cause.empty() ? "`?` met `None`" : "`?` met an `Err`", location);
  if (cause.empty()) return callLibrary("panic", message, location);
  Expr* held = temporary(cause.front());
  Call text{.name = word::Str,
            .location = location,
            .arguments = {{held, Passing::Operand}},
            .looksInHomePackages = true};
  if (Expr* shown = resolve(text).expr)
    message = writeText({message, string(": ", location), shown}, /*isPrinted=*/false, location);
  return sequence(held, callLibrary("panic", message, location));
}

Expr* BodyChecker::checkLoopExit(Node node) {
  bool isBreak = node.is(NodeKind::Break);
  Symbol label = node.symbol();
  size_t loopsLeft = 0;
  for (LoopState* loop = loop_; loop; loop = loop->outer, ++loopsLeft) {
    if (label && loop->label != label) continue;
    loop->hasBreak |= isBreak;
    Expr* leave = exit(isBreak ? ExprKind::Break : ExprKind::Continue, node.location());
    leave->loopsLeft = loopsLeft;
    return leave;
  }
  if (isInDefer_) return rejectLeavingDefer(isBreak ? "break" : "continue", node.location());
  bool isForParallel =
      function_.isParallelBody && (!label || label == body_.lambda->syntax.symbol());
  if (isForParallel && !isBreak && resultType_ == ir::VoidType)
    return exit(ExprKind::Return, node.location(), nothing(node.location()));
  if (function_.isParallelBody) {
    fail(ErrorKind::RegionParallelExit, node.location(),
         isBreak || !isForParallel
             ? "every iteration of a parallel loop runs, so none can leave the loop"
             : "every iteration of this parallel loop must give a value, so none can be skipped")
        .help("let each iteration give an `Opt` or a `bool`, and look through the results "
              "afterwards");
  } else if (label) {
    fail(ErrorKind::NameUnknown, node.location(),
         format("no loop around this, in this {0}, has the label `{1}`",
                body_.lambda ? "lambda" : "function", label))
        .help(format("write `{0}:` before the loop", label));
  } else {
    fail(ErrorKind::SyntaxMisplaced, node.location(),
         format("this `{0}` is not inside a loop", isBreak ? "break" : "continue"));
  }
  return exit(ExprKind::Error, node.location());
}

} // namespace glen::sema
