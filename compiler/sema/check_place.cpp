// Fields, elements, `ref` and `set`.
#include "sema/body_checker.h"
#include "sema/fold.h"
#include "sema/indexer.h"
#include "sema/type_rules.h"

namespace glen::sema {
namespace {

/// The `ref` variable or field through which `place` is reached, if it is reached directly.
Expr* refHolderOf(const ir::Types& types, Expr* place) {
  if (place->kind != ExprKind::Deref || !place->operand()->is(ir::Op::Read)) return nullptr;
  Expr* holder = place->operand()->operand();
  return types[holder->type].isRef() && holder->kind != ExprKind::Temporary ? holder : nullptr;
}

Diagnostic notSettable(Expr* place, std::string reason) {
  return {ErrorKind::TypeNotSettable, place->location, std::move(reason)};
}

constexpr const char* HowToSetOriginal =
    "to change the original, name its place, as in `list[i]` or `map[key]`; "
    "to change a copy, keep it in a local";

/// `target` is the variable's place, or a part of it.
std::optional<Diagnostic> whyVariableNotSettable(Expr* place, Expr* target) {
  const Variable& variable = *place->variable;
  auto reject = [&](StringRef reason, std::string help) {
    return notSettable(target, format("{0}`{1}` cannot be set: {2}",
                                      target == place ? "" : "a part of ", variable.name, reason))
        .note(variable.location, "it is declared here")
        .help(std::move(help));
  };
  std::string copyIt = format("to change a copy, declare one: `mine = {0};`", variable.name);
  switch (variable.copyOrigin) {
    case CopyOrigin::None: break;
    case CopyOrigin::LoopElement:
      return reject(
          "it is the loop's copy of an element",
          format("to change the element, loop with `foreach ref {0} in ..`", variable.name));
    case CopyOrigin::LoopItem:
      return reject("it is the loop's copy of an item",
                    "to change a map's value, set `map[key]`; " + copyIt);
    case CopyOrigin::Pattern:
      return reject("it is a copy of what the pattern matched",
                    "set the place that was matched, as in `set e.state = Stunned(turns - 1)` or "
                    "`set map[key].n += 1`; " +
                        copyIt);
    case CopyOrigin::Parameter:
      return reject("it is a copy, although it is declared with `&`",
                    "to change the original, take it by `ref`, or loop with `foreach ref`; " +
                        copyIt);
  }
  return std::nullopt;
}

} // namespace

Expr* BodyChecker::checkMember(Node node) {
  if (isOpening(node)) {
    return failed(ErrorKind::RegionOpened, node.location(),
                  "an isolate is opened only for one call, as an argument",
                  format("pass it to a function: `f({0}.{1})`", node[0].symbol(), node.symbol()));
  }
  Expr* owner = check(node[0]);
  if (context_.isAtCursor(node.location())) completeMember({owner, Passing::Receiver});
  return isError(owner) ? owner : selectField(owner, node);
}

Expr* BodyChecker::selectField(Expr* owner, Node member) {
  TypeId type = types_.unborrowed(owner->type);
  Location location = member.location();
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
    return types_[selected->type].isRef() ? deref(borrow(selected), location) : selected;
  }
  return reportNoField(owner, member);
}

Expr* BodyChecker::reportNoField(Expr* owner, Node member) {
  TypeId type = types_.unborrowed(owner->type);
  Symbol name = member.symbol();
  if (types_.is(type, TypeKind::Isolate)) {
    return failed(ErrorKind::RegionIsolate, member.location(),
                  "an isolate is closed, unless a local owns it and opens it",
                  isMovable(owner)
                      ? "open it for a call with `.rw` or `.imm`, or move it into a plain local"
                      : "take it out into a local first, with `set`, `pop` or a pattern");
  }
  SmallVector<Symbol> names;
  const ir::Nominal* nominal = types_.nominalOf(type);
  if (nominal && !nominal->variants.empty())
    for (const ir::Field& declared : nominal->variants.front().fields)
      names.push_back(declared.name);
  std::string help;
  if (types_.is(type, ir::NominalKind::Enum))
    help = "an enum's fields are reached through `match`";
  else if (Symbol nearest = nearestSpelling(name, names))
    help = format("did you mean `{0}`?", nearest);
  else if (!findCandidates({.name = name}, 1).empty())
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

bool BodyChecker::hasElements(TypeId type) const {
  return elementOf(type) || types_.is(type, TypeKind::Simd) || types_.is(type, TypeKind::Pointer);
}

Expr* BodyChecker::checkIndex(Node node) {
  Call call{.name = word::Subscript, .location = node.location()};
  SmallVector<Node> indices(node.children(1));
  addArgument(call, node[0], Passing::Receiver, node.size());
  Expr* container = call.arguments.front().expr;
  if (!container || indices.size() != 1 || !hasElements(types_.unborrowed(container->type)))
    return finishCall(call, indices);

  bool isLarge =
      indices.front().is(NodeKind::Integer) && parseInteger(indices.front().symbol()) > INT32_MAX;
  Expr* index = checkValue(indices.front(), isLarge ? ir::I64Type : TypeId());
  if (!isInteger(types_, index->type)) {
    call.arguments.push_back({index});
    return finishCall(call, {});
  }
  if (types_.is(container->type, TypeKind::Pointer))
    requireUnsafe(node.location(), "reaching through a pointer");
  return element(container, index, node.location());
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
  Expr* target = check(node[0]);
  if (isError(target)) return sequence(checkValue(node[1], ir::ErrorType), target);
  Expr* ref = !node.symbol() && node[1].is(NodeKind::Ref) ? check(node[1]) : nullptr;
  bool isViewOfArray = ref && types_[target->type].isSpan() && spanElement(ref->type);
  if (ref && !isViewOfArray && refHolderOf(types_, target))
    return checkRepoint(refHolderOf(types_, target), ref, node.location());
  if (std::optional<Diagnostic> reason = whyNotSettable(target))
    return report({nullptr, std::move(reason)}, node.location());

  Exprs prelude;
  Expr* value = node.symbol() ? checkCompound(target, node, prelude, target)
                              : coerce(ref ? ref : check(node[1], target->type), target->type);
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
    operand.expr = hold(borrow(check(node[1], hint)), prelude);
  } else if (isNumber(types_, target->type)) {
    operand.expr = hold(checkValue(node[1], hint), prelude);
  }
  pinned = pin(target, prelude);
  Call call{.name = node.symbol(), .location = node.location(), .expected = target->type};
  call.arguments = {{pinned, Passing::Operand}, operand};
  return coerce(finishCall(call, {}), target->type);
}

std::optional<Diagnostic> BodyChecker::whyNotSettable(Expr* place) {
  if (!place->isPlace()) return notSettable(place, "this is a value, not a place that can be set");
  if (place->kind == ExprKind::Variable) return whyVariableNotSettable(place, place);
  if (place->kind == ExprKind::Temporary) return whyResultNotSettable(place);
  Expr* base = place->operand();
  if (base->is(ir::Op::Global)) return notSettable(place, "a constant cannot be set");
  if (base->isPlace()) return whyPartNotSettable(place);

  switch (types_[base->type].kind) {
    case TypeKind::ReadOnlyRef:
      return notSettable(place, "this is reached through a `readonly ref`");
    case TypeKind::ReadOnlySpan:
      return notSettable(place, "an element of a `ReadOnlySpan` cannot be set")
          .help("take a `Span`");
    case TypeKind::Str:
    case TypeKind::SharedArray:
      return notSettable(place, format("{0} is immutable", quoted(base->type)));
    default: return std::nullopt;
  }
}

/// A result that is declared `T` or `&X` may be the original, as it is for an object. Where it is a
/// copy, a write to it would be lost.
std::optional<Diagnostic> BodyChecker::whyResultNotSettable(Expr* temporary) {
  Expr* call = temporary->operand();
  while (call->kind == ExprKind::Sequence) call = call->operands.back();
  if (!call->is(ir::Op::Call) || !types_.isCopyable(call->type)) return std::nullopt;
  const ir::Signature& signature = context_.program.signatureOf(call->detail.callee(), function_);
  const ir::Type& declared = types_[signature.result.id];
  bool isDeclaredBorrow = signature.isResultLive && !declared.isSpan();
  if (declared.kind != TypeKind::Parameter && !isDeclaredBorrow) return std::nullopt;
  return notSettable(temporary, "this call gives a copy, and a write to that would be lost")
      .help(HowToSetOriginal);
}

/// `part` is a field of an object, or any part of an inline value.
std::optional<Diagnostic> BodyChecker::whyPartNotSettable(Expr* part) {
  Expr* whole = part->operand();
  if (const ir::Nominal* nominal = types_.nominalOf(types_.unborrowed(whole->type))) {
    const ir::Field& declared = nominal->variants[part->part.variant].fields[part->part.index];
    if (!declared.isSettable) {
      return notSettable(part, format("the field `{0}` cannot be set", declared.name))
          .note(declared.location, "it is declared here")
          .help(nominal->isImm ? "" : format("declare it as `{0}!`", declared.name));
    }
    if (!nominal->isInline()) return std::nullopt;
  }
  if (types_.is(whole->type, TypeKind::Borrow)) {
    return notSettable(part, format("{0} is a read-only snapshot", quoted(whole->type)))
        .help("take a `ref` to the value to change it in place");
  }
  if (whole->kind == ExprKind::Temporary) {
    return notSettable(part, "this would set part of a temporary copy").help(HowToSetOriginal);
  }
  if (whole->kind == ExprKind::Variable) return whyVariableNotSettable(whole, part);
  return whyNotSettable(whole);
}

} // namespace glen::sema
