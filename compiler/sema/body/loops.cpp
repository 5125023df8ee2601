// `while` and `foreach`.
#include "sema/body/body_checker.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

std::string howToLoopOver(const ir::Type& type) {
  if (type.kind == TypeKind::Str) return "loop over its `bytes()` or its `chars()`";
  if (type.isRef()) return "to reach the elements' places, write `foreach ref item in items`";
  return "it needs a `next` that gives an `Opt`, or a `begin` whose result has one";
}

} // namespace

Expr* BodyChecker::checkWhile(Node node) {
  Location location = node.location();
  LoopState state{node.symbol(), loop_};
  llvm::SaveAndRestore loop(loop_, &state);
  Expr* iteration = nullptr;
  bool isEndless = node[0].is(NodeKind::Boolean) && node[0].symbol() == word::True;
  if (isEndless) {
    iteration = checkStatement(node[1]);
  } else {
    Conditional head = checkConditional(node[0], [&] { return checkStatement(node[1]); });
    iteration = sequence(head.prelude, choose(head, head.then, exit(ExprKind::Break, location)));
  }
  TypeId type = isEndless && !state.hasBreak ? ir::NeverType : ir::VoidType;
  return make(ExprKind::Loop, type, location, {iteration, nothing(location)});
}

Expr* BodyChecker::checkForeach(Node node, TypeId expected) {
  if (node.has(NodeFlag::Parallel)) return checkParallel(node, expected);
  Location location = node.location();
  TypeId hint = expected && isList(expected) ? types_[expected].element() : TypeId();
  Expr* results = nullptr;
  Expr* source = check(node[1]);
  Expr* loop = loopOver(source, node[0], [&](Expr* item) {
    LoopState state{node.symbol(), loop_};
    llvm::SaveAndRestore enclosing(loop_, &state);
    Expr* iteration = checkIteration(node, item, expected == ir::VoidType ? expected : hint);
    if (iteration->type == ir::VoidType || iteration->type == ir::NeverType) return iteration;
    if (hint) iteration = coerce(iteration, hint);
    results = temporary(callLibrary("List", {}, location, iteration->type));
    return discard(callLibrary("add", {borrow(results), iteration}, location));
  });
  if (node[0].is(NodeKind::Binding) && node[0].has(NodeFlag::ByRef))
    warnOfWriteToCopies(context_, source, node[0].location(), loop);
  return results ? sequence({results, loop}, move(results)) : loop;
}

/// Checks a loop's body, with its pattern bound to `item`.
Expr* BodyChecker::checkIteration(Node loop, Expr* item, TypeId expected) {
  NameScope scope(*this);
  Node pattern = loop[0];
  // Only where a `ref` would reach the original is it worth suggesting one.
  bool isElement = item->kind == ExprKind::Element && !whyNotSettable(item) &&
                   pattern.is(NodeKind::Binding) && !loop[1].is(NodeKind::Call) &&
                   !loop[1].is(NodeKind::MethodCall);
  CopyOrigin origin = isElement ? CopyOrigin::LoopElement : CopyOrigin::LoopItem;
  Exprs steps;
  if (pattern.is(NodeKind::Binding) && pattern.has(NodeFlag::ByRef) && !isError(item)) {
    Expr* reference = item->isPlace()
                          ? refOf(item, !whyNotSettable(item))
                          : failed(ErrorKind::TypeNotIterable, pattern.location(),
                                   "`ref` needs the elements of an array, a list or a span");
    Variable* variable = declareVariable(pattern.symbol(), pattern.location(), reference->type);
    steps.push_back(declare(variable, reference));
  } else if (pattern.is(NodeKind::Binding) && !pattern[0]) {
    Expr* value = toValue(item);
    Variable* variable = declareVariable(pattern.symbol(), pattern.location(), value->type);
    if (types_.isCopyable(value->type)) variable->copyOrigin = origin;
    variable->isBoundByLoop = true;
    steps.push_back(declare(variable, value));
  } else {
    bindIrrefutable(pattern, subjectOf(item, steps), origin, steps);
  }
  return block(sequence(steps, nothing(loop.location())), checkResult(loop[2], expected));
}

bool BodyChecker::isLibraryCall(const Expr* expr, Symbol name) const {
  if (!expr->is(ir::Op::Call) || !expr->detail.callee().function) return false;
  const ir::Function& callee = context_.program.functions[expr->detail.callee().function];
  return callee.name == name && context_.program.isLibrary(callee);
}

/// `iteration` gets a collection's element as a place, and anything else as a value.
Expr* BodyChecker::loopOver(Expr* source, Node pattern,
                            llvm::function_ref<Expr*(Expr*)> iteration) {
  Location location = pattern.location();
  TypeId type = types_.unborrowed(source->type);
  Exprs prelude;
  auto isEnd = [&](Expr* operand) { return operand->type == types_[type].element(); };
  if (isRange(type) && isLibraryCall(source, word::Range) &&
      llvm::all_of(source->operands, isEnd)) {
    Expr* start = hold(source->operand(0), prelude);
    Expr* end = hold(source->operand(1), prelude);
    return sequence(prelude, countedLoop(start, end, iteration));
  }
  if (isRange(type)) {
    Expr* range = hold(borrow(source), prelude);
    Expr* end = hold(borrow(field(range, 1, location)), prelude);
    return sequence(prelude, countedLoop(borrow(field(range, 0, location)), end, iteration));
  }
  if (types_[type].nominal() == context_.library.inclusiveRange) {
    Expr* range = hold(borrow(source), prelude);
    Expr* last = hold(borrow(field(range, 1, location)), prelude);
    return sequence(prelude,
                    countedLoopThrough(borrow(field(range, 0, location)), last, iteration));
  }
  if (!elementOf(type) || type == ir::StrType) return loopOverIterator(source, iteration);

  bool isInline = types_.is(type, TypeKind::FixedArray);
  Expr* items = isInline ? pin(asPlace(source), prelude) : hold(borrow(source), prelude);
  Expr* loop = countedLoop(integer(0, ir::IntType, location), length(items), [&](Expr* index) {
    Expr* item = element(items, index, location);
    // The length of an array or span was read just before, and a fixed array's cannot change.
    // In `foreach x in rows[i]` over a fixed array, the outer index `i` is still checked each time.
    item->isInRange = true;
    return iteration(item);
  });
  return sequence(prelude, loop);
}

Expr* BodyChecker::loopOverIterator(Expr* source, llvm::function_ref<Expr*(Expr*)> iteration) {
  Location location = source->location;
  auto tryMethod = [&](Symbol name, Expr* receiver) {
    Call call{.name = name, .location = location, .arguments = {{receiver, Passing::Receiver}}};
    Expr* result = isError(receiver) ? nullptr : resolve(call).expr;
    return result ? toValue(result) : nullptr;
  };
  Exprs prelude;
  Expr* iterator = pin(asPlace(source), prelude);
  Expr* next = tryMethod(word::Next, iterator);
  if (!next) {
    Expr* first = tryMethod(word::Begin, iterator);
    // An iterator in a place that cannot be set is advanced in a copy.
    prelude.push_back(temporary(first ? first : borrow(iterator)));
    prelude.back()->isWorkingCopy = true;
    next = tryMethod(word::Next, prelude.back());
  }
  if (!next || types_[next->type].nominal() != context_.library.opt) {
    if (!isError(source)) {
      fail(ErrorKind::TypeNotIterable, location,
           format("{0} cannot be looped over", quoted(source->type)))
          .help(howToLoopOver(types_[source->type]));
    }
    return sequence(iteration(error(location)), nothing(location));
  }
  Exprs steps;
  Subject subject = subjectOf(next, steps);
  Exprs taking;
  Expr* item = subject.isOwned ? move(takeApart(subject.place, 0, 1, taking).front())
                               : borrow(field(subject.place, 0, location));
  Exprs leaving;
  if (subject.isOwned) takeApart(subject.place, 1, 0, leaving);
  Expr* body = branch(holdsVariant(subject.place, 0), sequence(taking, iteration(item)),
                      sequence(leaving, exit(ExprKind::Break, location)));
  Expr* loop =
      make(ExprKind::Loop, ir::VoidType, location, {sequence(steps, body), nothing(location)});
  return sequence(prelude, loop);
}

} // namespace glen::sema
