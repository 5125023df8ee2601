// Declarations and `match`.
#include "sema/body/body_checker.h"
#include "sema/patterns/checker.h"
#include "sema/patterns/matcher.h"

namespace glen::sema {
namespace {

using Kind = Pattern::Kind;

std::string describeUnmatched(const std::vector<std::string>& unmatched) {
  constexpr size_t MostNamed = 6;
  std::string named = commaList(ArrayRef(unmatched).take_front(MostNamed),
                                [](const std::string& text) { return "`" + text + "`"; });
  return unmatched.size() > MostNamed ? named + " and more" : named;
}

} // namespace

Expr* BodyChecker::checkDeclaration(Node node) {
  Node pattern = node[0];
  if (pattern.is(NodeKind::Binding)) return declareBinding(pattern, node[1]);
  Node first = pattern.is(NodeKind::Destructure) ? pattern[0] : Node();
  while (first && (first.qualifier() || first.is(NodeKind::Member)))
    first = first.qualifier() ? first.qualifier() : first[0];
  if (first && variables_.lookup(first.symbol())) {
    return failed(ErrorKind::SyntaxForeign, node.location(), "an assignment needs `set`",
                  first == pattern[0] ? format("write `set {0}[..] = value`", first.symbol())
                                      : "write `set place = value`");
  }
  Exprs steps;
  bindIrrefutable(
      pattern,
      subjectOf(checkValue(node[1],
                           node[1].is(NodeKind::Tuple) ? patternHint(pattern, node[1]) : TypeId()),
                steps),
      CopyOrigin::None, steps);
  return sequence(steps, nothing(node.location()));
}

/// The types that a pattern has for the parts of a tuple that is written out beside it.
/// `never` stands for a part that it says nothing of.
TypeId BodyChecker::patternHint(Node pattern, Node value) {
  if (pattern.is(NodeKind::Binding) && pattern[0]) return resolver_.resolveDeclared(pattern[0]).id;
  if (pattern.is(NodeKind::SetPattern)) return check(pattern[0])->type;
  if (!pattern.is(NodeKind::Destructure) || !value.is(NodeKind::Tuple) ||
      value.size() != pattern.size() - 1)
    return ir::NeverType;
  SmallVector<TypeId> parts;
  for (auto [part, written] : llvm::zip(pattern.children(1), value.children()))
    parts.push_back(patternHint(part, written));
  return types_.make(TypeKind::Tuple, parts);
}

Expr* BodyChecker::declareBinding(Node binding, Node value) {
  if (binding.has(NodeFlag::ByRef)) {
    fail(ErrorKind::SyntaxForeign, binding.location(), "`ref` goes with the place, not the name")
        .help(format("write `{0} = ref place;`", binding.symbol()));
  }
  ir::AnnotatedType written =
      binding[0] ? resolver_.resolveDeclared(binding[0]) : ir::AnnotatedType();
  Expr* initial = written.id ? checkAs(value, written.id, Passing::Argument)
                             : toValue(checkPossibleCallee(value));
  if (!binding.symbol()) return discardOnPurpose(initial);
  Expr* given = initial;
  while (given->is(ir::Op::View) || given->is(ir::Op::Upcast)) given = given->operand();
  given->endsWithBlock = given->is(ir::Op::Open);

  TypeId type = written.id ? written.id : initial->type;
  Variable* variable = declareVariable(binding.symbol(), binding.location(), type);
  variable->isScoped = binding.has(NodeFlag::Scoped);
  if (!written.regions.empty()) variable->regions = context_.program.arena.make(written.regions);
  return declare(variable, initial);
}

/// The openings in a condition end with it, unless its pattern can bind what points into them.
Subject BodyChecker::checkSubject(Node node, Exprs& prelude, bool isCondition) {
  Expr* value = check(node);
  if (isCondition && types_.traits(value->type).isImmutable)
    if (Expr* closed = closeOpeningsAfter(borrow(value)); closed->kind == ExprKind::Closing)
      value = closed;
  Subject subject = subjectOf(value, prelude);
  while (node.is(NodeKind::Parentheses)) node = node[0];
  if (node.is(NodeKind::Member)) subject.field = node.symbol();
  return subject;
}

void BodyChecker::bindIrrefutable(Node node, Subject subject, CopyOrigin origin,
                                  Exprs& statements) {
  size_t errorsBefore = context_.diagnostics.count();
  Pattern* pattern = PatternChecker(*this).check(node, subject);
  Matcher(*this).bind(*pattern, subject, origin, statements);
  if (context_.diagnostics.count() != errorsBefore) return;
  if (std::vector<std::string> unmatched = findUnmatched(context_, pattern); !unmatched.empty()) {
    fail(ErrorKind::TypeNotExhaustive, node.location(),
         format("this pattern does not match {0}", describeUnmatched(unmatched)))
        .help("use `match`, or `if pattern = value { } else { }`");
  }
}

/// A guard has its own names for the pattern's parts, which borrow them. So nothing has moved if it
/// does not hold, and since it is pure, nothing has changed.
Expr* BodyChecker::checkGuard(Node arm, Subject subject) {
  NameScope scope(*this);
  subject.isOwned = false;
  Exprs bindings;
  Matcher(*this).bind(*PatternChecker(*this).check(arm[0], subject), subject, CopyOrigin::Pattern,
                      bindings);
  Expr* guard = block({}, checkAs(arm[2], ir::BoolType));
  guard->isPure = true;
  guard->location = arm[2].location();
  return block(sequence(bindings, nothing(arm.location())), guard);
}

Expr* BodyChecker::checkMatch(Node node, TypeId expected) {
  Exprs prelude;
  Subject subject = checkSubject(node[0], prelude);
  SmallVector<Node> bodies;
  for (Node arm : node.children(1)) bodies.push_back(arm[1]);
  SmallVector<Pattern*> patterns(bodies.size());
  bool arePatternsSound = !isError(subject.place);
  Exprs guards(bodies.size());
  // An arm with a guard covers nothing.
  auto covering = [&](size_t count) {
    SmallVector<Pattern*> unguarded;
    for (size_t index : llvm::seq(count))
      if (!node[index + 1][2]) unguarded.push_back(patterns[index]);
    return unguarded;
  };
  Exprs arms = checkBranches(bodies, expected, [&](size_t index, TypeId wanted) {
    if (node[index + 1][2]) guards[index] = checkGuard(node[index + 1], subject);
    NameScope scope(*this);
    size_t errorsBefore = context_.diagnostics.count();
    patterns[index] = PatternChecker(*this).check(node[index + 1][0], subject);
    arePatternsSound &=
        context_.diagnostics.count() == errorsBefore && !types_[patterns[index]->type].hasError;
    Exprs bindings;
    Matcher(*this).bind(*patterns[index], subject, CopyOrigin::Pattern, bindings);
    if (patterns[index]->kind == Kind::Any && !patterns[index]->variable)
      bindings.push_back(Matcher(*this).consumeOthers(subject, covering(index)));
    return block(sequence(bindings, nothing(node.location())), checkResult(bodies[index], wanted));
  });
  std::vector<std::string> unmatched;
  if (arePatternsSound) unmatched = findUnmatched(context_, covering(patterns.size()));
  if (!unmatched.empty() || arms.empty()) {
    if (!arePatternsSound) return error(node.location());
    return failed(ErrorKind::TypeNotExhaustive, node.location(),
                  format("this `match` does not cover {0}", describeUnmatched(unmatched)),
                  "add the missing arms, or end with `_ => ..`");
  }
  // The arms are exhaustive, so the last needs no test. But a jump table over many variants needs
  // no range check if it is told that there are no others.
  constexpr size_t ArmsOfTable = 4;
  bool listsVariants = arms.size() >= ArmsOfTable && patterns.back()->kind == Kind::Parts &&
                       types_.is(types_.unborrowed(subject.place->type), ir::NominalKind::Enum);
  Expr* rest = listsVariants ? instruction(ir::Op::Unreachable, ir::NeverType, node.location())
                             : arms.pop_back_val();
  for (size_t index : llvm::reverse(llvm::seq(arms.size()))) {
    Expr* matches = both(Matcher(*this).test(*patterns[index], subject.place), guards[index]);
    rest = branch(matches ? matches : boolean(true, node.location()), arms[index], rest);
  }
  return sequence(prelude, rest);
}

} // namespace glen::sema
