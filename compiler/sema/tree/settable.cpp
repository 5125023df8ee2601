// Which places can be set. A copy that looks like its original cannot, since the write would be
// lost.
#include "sema/tree/converter.h"

namespace glen::sema {
namespace {

Diagnostic notSettable(Expr* place, std::string reason) {
  return {ErrorKind::TypeNotSettable, place->location, std::move(reason)};
}

constexpr const char* HowToSetOriginal =
    "to change the original, name its place, as in `list[i]` or `map[key]`; "
    "to change a copy, keep it in a local";

/// `target` is the variable's place, or a part of it.
std::optional<Diagnostic> whyVariableNotSettable(Expr* place, Expr* target, bool isInLambda) {
  const Variable& variable = *place->variable;
  if (variable.copyOrigin == CopyOrigin::None) return std::nullopt;
  // The parameters of an adapter, and those that are written `_`, have no name to show.
  bool isNamed = variable.name && !spelling(variable.name).contains('#');
  std::string subject = isNamed ? format("`{0}`", variable.name) : "the argument";
  auto reject = [&](StringRef reason, std::string help) {
    if (isNamed) help += format("; to change a copy, declare one: `mine = {0};`", variable.name);
    Diagnostic error =
        notSettable(target, format("{0}{1} cannot be set: {2}", target == place ? "" : "a part of ",
                                   subject, reason));
    return (isNamed ? error.note(variable.location, "it is declared here") : error)
        .help(std::move(help));
  };
  switch (variable.copyOrigin) {
    case CopyOrigin::None: break;
    case CopyOrigin::LoopElement:
      return reject(
          "it is the loop's copy of an element",
          format("to change the element, loop with `foreach ref {0} in ..`", variable.name));
    case CopyOrigin::LoopItem:
      return reject("it is the loop's copy of an item",
                    "to change the original, name its place, as in `list[i]` or `map[key]`");
    case CopyOrigin::Pattern:
      return reject("it is a copy of what the pattern matched",
                    "set the place that was matched, as in `set e.state = Stunned(turns - 1)` or "
                    "`set map[key].n += 1`");
    case CopyOrigin::Parameter:
      return reject("it is a copy, although it is declared with `&`",
                    isInLambda || !isNamed
                        ? "to change the elements of a list, loop over it with `foreach ref`"
                        : "to change the original, take it by `ref`");
  }
  return std::nullopt;
}

} // namespace

/// Whether a value may be a copy of something that lasts. A call's result is one if it is declared
/// `T` or `&X`, since that would be the original for an object, or if it is written as an element.
bool Converter::isCopyOfPlace(const Expr* value) const {
  if (!types_.isCopyable(value->type)) return false;
  if (value->kind == ExprKind::Sequence || value->kind == ExprKind::Block)
    return isCopyOfPlace(value->operands.back());
  if (value->kind == ExprKind::If || value->kind == ExprKind::Attempt)
    return llvm::any_of(value->operands.take_back(2),
                        [&](const Expr* each) { return isCopyOfPlace(each); });
  if (value->is(ir::Op::Read)) return true;
  if (!value->is(ir::Op::Call)) return false;
  const ir::Callee& callee = value->detail.callee();
  if (callee.function && context_.program.functions[callee.function].name == word::Subscript)
    return true;
  const ir::Signature& signature = context_.program.signatureOf(callee, function_);
  const ir::Type& declared = types_[signature.result.id];
  return declared.kind == TypeKind::Parameter || (signature.isResultLive && !declared.isSpan());
}

std::optional<Diagnostic> Converter::whyNotSettable(Expr* place) {
  if (!place->isPlace()) return notSettable(place, "this is a value, not a place that can be set");
  if (place->kind == ExprKind::Variable)
    return whyVariableNotSettable(place, place, function_.isNested());
  if (place->kind == ExprKind::Temporary) {
    if (place->isWorkingCopy || !isCopyOfPlace(place->operand())) return std::nullopt;
    return notSettable(place, "this gives a copy, and a write to that would be lost")
        .help(HowToSetOriginal);
  }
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

/// `part` is a field of an object, or any part of an inline value.
std::optional<Diagnostic> Converter::whyPartNotSettable(Expr* part) {
  if (part->kind == ExprKind::Field && part->variable)
    return whyVariableNotSettable(part, part, /*isInLambda=*/true);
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
  if (whole->kind == ExprKind::Variable)
    return whyVariableNotSettable(whole, part, function_.isNested());
  return whyNotSettable(whole);
}

} // namespace glen::sema
