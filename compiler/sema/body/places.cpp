// Fields, elements, `ref` and `set`.
#include "ir/bytes.h"
#include "sema/body/body_checker.h"
#include "sema/constants/fold.h"
#include "sema/declare/type_rules.h"
#include "sema/index/indexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

/// The `ref` variable or field through which `place` is reached, if it is reached directly.
Expr* refHolderOf(const ir::Types& types, Expr* place) {
  if (place->kind != ExprKind::Deref || !place->operand()->is(ir::Op::Read)) return nullptr;
  Expr* holder = place->operand()->operand();
  return types[holder->type].isRef() && holder->kind != ExprKind::Temporary ? holder : nullptr;
}

} // namespace

Expr* BodyChecker::checkMember(Node node) {
  if (Qualifier qualifier = qualifierOf(node[0])) return checkQualifiedName(node, qualifier);
  Expr* owner = check(node[0]);
  if (context_.isAtCursor(node.location())) completeMember({owner, Passing::Receiver});
  return isError(owner) ? owner : selectField(owner, node);
}

Expr* BodyChecker::selectField(Expr* owner, Node member) {
  TypeId type = types_.unborrowed(owner->type);
  Location location = member.location();
  if (types_.is(type, TypeKind::Isolate) &&
      llvm::is_contained({word::Rw, word::Imm}, member.symbol()))
    return open(owner, member);
  if (std::optional<uint64_t> position = parseInteger(member.symbol())) {
    if (hasElements(type) && !types_.is(type, TypeKind::Pointer))
      return element(owner, integer(*position, ir::U64Type, location), location);
    if (types_.is(type, TypeKind::Tuple) && *position < types_[type].arguments.size())
      return field(owner, *position, location);
  }
  const ir::Nominal* nominal = types_.nominalOf(type);
  if (!nominal || nominal->kind >= ir::NominalKind::Enum) return reportNoField(owner, member);
  for (auto [index, declared] : llvm::enumerate(nominal->variants.front().fields)) {
    if (declared.name != member.symbol()) continue;
    if (!checkAccessible(*nominal, declared, location)) return error(location);
    Expr* selected = field(owner, index, location);
    context_.record(location, describeField(declared, selected->type));
    if (nominal->isUnion && member != overwritten_ && ir::holdsPointer(types_, selected->type))
      requireUnsafe(location, "reading a pointer from a union");
    return types_[selected->type].isRef() ? deref(borrow(selected), location) : selected;
  }
  return reportNoField(owner, member);
}

Expr* BodyChecker::reportNoField(Expr* owner, Node member) {
  TypeId type = types_.unborrowed(owner->type);
  Symbol name = member.symbol();
  if (types_.is(type, TypeKind::Isolate)) {
    return failed(ErrorKind::RegionIsolate, member.location(),
                  "an isolate is closed until it is opened",
                  format("write `.imm.{0}` to read, or `.rw.{0}` to write", name));
  }
  SmallVector<Symbol> names;
  const ir::Nominal* nominal = types_.nominalOf(type);
  if (nominal && !nominal->variants.empty())
    for (const ir::Field& declared : nominal->variants.front().fields)
      names.push_back(declared.name);
  std::string help;
  if (types_.is(type, ir::NominalKind::Enum))
    help = "an enum's fields are reached through `match`";
  else if (isLockable(type))
    help = format("reach its value with a lambda: `.with(value => value.{0})`", name);
  else if (Symbol nearest = nearestSpelling(name, names))
    help = format("did you mean `{0}`?", nearest);
  else if (Call call{.name = name, .arguments = {{owner, Passing::Receiver}}};
           !calls_.rankCandidates(call).empty())
    help = format("to call the function, write `.{0}()`", name);
  return failed(ErrorKind::TypeNoField, member.location(),
                format("{0} has no field `{1}`", quoted(type), name), help);
}

bool BodyChecker::checkAccessible(const ir::Nominal& nominal, const ir::Field& field,
                                  Location location) {
  if (!field.isPrivate || context_.names.seesPrivate(file_, nominal.package)) return true;
  fail(ErrorKind::NamePrivate, location,
       format("the field `{0}` of `{1}` is private", field.name, nominal.name));
  return false;
}

Expr* BodyChecker::checkIndex(Node node) {
  Call call{.name = word::Subscript, .location = node.location()};
  SmallVector<Node> indices(node.children(1));
  addArgument(call, node[0], Passing::Receiver, node.size());
  Expr* container = call.arguments.front().expr;
  if (container && indices.size() == 1 && indices.front().is(NodeKind::OpenRange))
    return checkOpenIndex(call, indices.front());
  if (!container || indices.size() != 1 || !hasElements(types_.unborrowed(container->type)))
    return finishCall(call, indices);

  bool isLarge =
      indices.front().is(NodeKind::Integer) && parseInteger(indices.front().symbol()) > INT32_MAX;
  Expr* index = checkValue(indices.front(), isLarge ? ir::I64Type : TypeId());
  if (types_[index->type].nominal() == context_.library.inclusiveRange)
    index = callLibrary("halfOpen", index, index->location);
  if (!isInteger(types_, index->type)) {
    call.arguments.push_back({index});
    return finishCall(call, {});
  }
  if (types_.is(container->type, TypeKind::Pointer))
    requireUnsafe(node.location(), "reaching through a pointer");
  return element(container, index, node.location());
}

/// `items[start..]` is `items[start..items.len()]`, with `items` evaluated once.
Expr* BodyChecker::checkOpenIndex(Call& call, Node range) {
  Location location = range.location();
  Argument& container = call.arguments.front();
  if (isError(container.expr)) return container.expr;
  Exprs prelude;
  container.expr = pin(asPlace(container.expr), prelude);
  Expr* start = checkAs(range[0], ir::IntType);
  Call count{.name = intern("len"), .location = location, .arguments = {container}};
  bool isBuiltIn = static_cast<bool>(elementOf(container.expr->type));
  Expr* end = isBuiltIn ? length(container.expr) : finishCall(count, {});
  call.arguments.push_back({callLibrary("range", {start, end}, location)});
  return sequence(prelude, toValue(finishCall(call, {})));
}

Expr* BodyChecker::checkRef(Node node) {
  Expr* target = check(node[0]);
  if (isError(target)) return target;
  if (!target->isPlace()) {
    return failed(ErrorKind::TypeNotSettable, node.location(), "`ref` needs a place, not a value",
                  "keep the value in a local first");
  }
  return refOf(target, !whyNotSettable(target));
}

Expr* BodyChecker::checkSet(Node node, TypeId expected) {
  llvm::SaveAndRestore overwritten(overwritten_,
                                   !node.symbol() && expected == ir::VoidType ? node[0] : Node());
  Expr* target = check(node[0]);
  if (isError(target)) return sequence(checkValue(node[1], ir::ErrorType), target);
  Expr* ref = !node.symbol() && node[1].is(NodeKind::Ref) ? check(node[1]) : nullptr;
  bool isViewOfArray = ref && types_[target->type].isSpan() && spanElement(ref->type);
  if (ref && !isViewOfArray && refHolderOf(types_, target))
    return checkRepoint(refHolderOf(types_, target), ref, node.location());
  if (std::optional<Diagnostic> reason = whyNotSettable(target))
    return report({nullptr, std::move(reason)}, node.location());

  Exprs prelude;
  Expr* value =
      node.symbol()
          ? checkCompound(target, node, prelude, target)
          : closeOpeningsAfter(coerce(ref ? ref : check(node[1], target->type), target->type));
  Expr* stored = store(target, value, node.location());
  if (expected != ir::VoidType) {
    stored->op = ir::Op::Exchange;
    stored->type = target->type;
  }
  return sequence(prelude, stored);
}

/// Checks a place that a pattern stores in.
Expr* BodyChecker::checkSettable(Node node) {
  Expr* target = check(node);
  std::optional<Diagnostic> reason = isError(target) ? std::nullopt : whyNotSettable(target);
  return reason ? report({nullptr, std::move(reason)}, node.location()) : target;
}

Expr* BodyChecker::checkRepoint(Expr* holder, Expr* ref, Location location) {
  if (types_.isView(types_[holder->type].element())) {
    return failed(ErrorKind::EscapeRefToView, location,
                  "a `ref` to a view cannot be pointed elsewhere");
  }
  if (std::optional<Diagnostic> reason = whyNotSettable(holder))
    return report({nullptr, std::move(reason)}, location);
  return store(holder, coerce(ref, holder->type), location);
}

/// Gives the new value of `set target op= operand`, and the target as it should be stored in.
Expr* BodyChecker::checkCompound(Expr* target, Node node, Exprs& prelude, Expr*& pinned) {
  Argument operand{.passing = Passing::Operand, .deferred = node[1]};
  TypeId hint = isShiftName(node.symbol()) ? TypeId() : target->type;
  if (node[1].untyped() == syntax::Untyped::No) {
    operand.expr = hold(closeOpeningsAfter(borrow(check(node[1], hint))), prelude);
  } else if (isNumber(types_, target->type)) {
    operand.expr = hold(checkValue(node[1], hint), prelude);
  }
  pinned = pin(target, prelude);
  Call call{.name = node.symbol(), .location = node.location(), .expected = target->type};
  call.arguments = {{pinned, Passing::Operand}, operand};
  return coerce(finishCall(call, {}), target->type);
}

} // namespace glen::sema
