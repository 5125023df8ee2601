// Conditions, and the type that several branches have together.
#include "sema/body/body_checker.h"
#include "sema/patterns/checker.h"
#include "sema/patterns/matcher.h"

namespace glen::sema {
namespace {

/// Whether it is an enum's type with arguments that no branch has given yet.
bool isOpen(const ir::Types& types, TypeId type) {
  return type && types.is(type, ir::NominalKind::Enum) &&
         llvm::is_contained(types[type].arguments, ir::NeverType);
}

/// Gives the variants that a branch ends in the type that the later branches have completed.
void close(ExprBuilder& builder, Expr* expr, TypeId type) {
  if (!isOpen(builder.types(), expr->type)) return;
  if (expr->is(ir::Op::Construct)) {
    *expr =
        *builder.variant(type, expr->detail.construction().variant, expr->operands, expr->location);
    return;
  }
  bool hasBranches = expr->kind == ExprKind::If || expr->kind == ExprKind::Attempt;
  for (Expr* last : expr->operands.take_back(hasBranches ? 2 : 1)) close(builder, last, type);
  expr->type = type;
}

} // namespace

/// `checkThen` runs where the names that the condition binds are in scope.
BodyChecker::Conditional BodyChecker::checkConditional(Node condition,
                                                       llvm::function_ref<Expr*()> checkThen) {
  if (condition.is(NodeKind::Chain))
    return {.then = checkChain(llvm::to_vector(condition.children()), checkThen)};
  if (!condition.is(NodeKind::PatternTest))
    return {.condition = closeOpeningsAfter(checkAs(condition, ir::BoolType)), .then = checkThen()};
  Conditional checked;
  Location location = condition.location();
  Subject subject = checkSubject(condition[1], checked.prelude, /*isCondition=*/true);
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

Expr* BodyChecker::checkChain(ArrayRef<Node> links, llvm::function_ref<Expr*()> checkThen) {
  if (links.empty()) return checkThen();
  Conditional link =
      checkConditional(links.front(), [&] { return checkChain(links.drop_front(), checkThen); });
  return sequence(link.prelude,
                  choose(link, link.then, exit(ExprKind::Fail, links.front().location())));
}

/// It comes after the head's prelude.
Expr* BodyChecker::choose(const Conditional& head, Expr* then, Expr* otherwise) {
  return head.condition ? branch(head.condition, then, sequence(head.otherwise, otherwise))
                        : attempt(then, otherwise);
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
  Expr* whole = choose(head, branches[0], branches[1]);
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
    if ((!hint || isOpen(types_, hint)) && type != ir::NeverType && type != ir::VoidType)
      hint = type;
  };
  bool lacksType = !expected || isOpen(types_, expected);
  SmallVector<TypeId> openTypes(nodes.size());
  for (auto [index, node] : llvm::enumerate(nodes)) {
    if (lacksType) openTypes[index] = openTypeOf(node);
    if (expected == ir::VoidType || (!needsContext(node) && !openTypes[index])) checkAt(index);
  }
  auto isFloat = [](Node node) { return node.untyped() == syntax::Untyped::Float; };
  if (!hint && llvm::any_of(nodes, isFloat)) hint = ir::FloatType;
  // Variants such as `Ok(1)` and `Err("e")` each give a part of their type.
  for (size_t index : llvm::seq(nodes.size())) {
    if (branches[index]) continue;
    if (!hint) hint = openTypes[index];
    checkAt(index);
  }
  for (auto [expr, open] : llvm::zip(branches, openTypes)) {
    if (!open || types_[expr->type].nominal() != types_[hint].nominal()) continue;
    if (!expected && isOpen(types_, hint))
      return Exprs(
          nodes.size(),
          failed(
              ErrorKind::TypeCannotInfer, expr->location,
              format("no branch says all the type arguments of `{0}`",
                     types_.nominalOf(hint)->name),
              "write them on a variant, as in `None<int>()`, or declare the type of the result"));
    close(*this, expr, hint);
  }

  TypeId type = joinTypes(branches, expected);
  for (Expr*& expr : branches) expr = type == ir::VoidType ? discard(expr) : coerce(expr, type);
  return branches;
}

/// If `node` always ends in a variant that needs a context, its enum with `never` for each
/// argument.
TypeId BodyChecker::openTypeOf(Node node) {
  if (node.is(NodeKind::Block))
    return node.has(NodeFlag::Valued) ? openTypeOf(node.last()) : TypeId();
  if (node.is(NodeKind::Arm)) return openTypeOf(node[1]);
  if (node.is(NodeKind::If) || (node.is(NodeKind::Match) && node.size() > 1)) {
    TypeId first = openTypeOf(node[1]);
    auto agrees = [&](Node other) { return openTypeOf(other) == first; };
    return first && llvm::all_of(node.children(2), agrees) ? first : TypeId();
  }
  if (!node.is(NodeKind::Call) || !needsContext(node)) return {};
  const ir::Function& constructor = *calls_.findPartialVariant(node[0].symbol());
  const ir::Nominal& nominal = types_.nominals[constructor.nominal];
  if (nominal.kind != ir::NominalKind::Enum || !nominal.generics->bounds.empty()) return {};
  return types_.instance(constructor.nominal,
                         SmallVector<TypeId>(nominal.generics->parameters.size(), ir::NeverType));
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

} // namespace glen::sema
