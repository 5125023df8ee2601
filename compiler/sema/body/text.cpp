// Interpolation. All parts are evaluated first, and then written to one sink: a new string's, or
// that of standard output where the string is made only to be printed.
#include "sema/body/body_checker.h"
#include "sema/declare/type_rules.h"
#include "syntax/format_spec.h"

namespace glen::sema {

namespace {

/// Empty if the format suits the type.
std::string whyUnsuitable(const syntax::FormatSpec& spec, TypeId type, const ir::Types& types) {
  if (spec.notation == 'e' && !isFloating(types, type)) return "`e` is for a float";
  if (spec.notation && spec.notation != 'e' && !isInteger(types, type))
    return format("`{0}` is for an integer", spec.notation);
  if (spec.precision && isNumber(types, type) && !isFloating(types, type))
    return "a precision is for a float or a text";
  if ((spec.showsPlus || spec.padsWithZeros) && !isNumber(types, type))
    return "`+` and `0` are for a number";
  return "";
}

} // namespace

Expr* BodyChecker::checkInterpolation(Node node) {
  return writeText(checkTextParts(node), /*isPrinted=*/false, node.location());
}

Exprs BodyChecker::checkTextParts(Node node) {
  Exprs parts;
  for (Node part : node.children())
    parts.push_back(part.is(NodeKind::Formatted) ? checkFormatted(part)
                                                 : report(textOf(check(part)), part.location()));
  return parts;
}

/// Gives the value with its format, as something that a sink takes.
Expr* BodyChecker::checkFormatted(Node node) {
  Location location = node.location();
  syntax::FormatSpec spec =
      syntax::parseFormatSpec(spelling(node.symbol())).value_or(syntax::FormatSpec());
  Expr* value = check(node[0]);
  if (isError(value)) return value;
  if (std::string misfit = whyUnsuitable(spec, value->type, types_); !misfit.empty())
    return failed(ErrorKind::TypeFormat, location,
                  format("{0}, and this is {1}", misfit, quoted(value->type)));
  if (!isNumber(types_, value->type)) {
    Call text{
        .name = word::Str, .location = value->location, .arguments = {{value, Passing::Operand}}};
    value = coerce(finishCall(text, {}), ir::StrType);
  }
  size_t inserted = 1;
  auto countOf = [&](std::optional<syntax::FormatSpec::Count> count) {
    return count && count->isInserted ? checkAs(node[inserted++], ir::IntType)
                                      : integer(count ? count->value : 0, ir::IntType, location);
  };
  Expr* width = countOf(spec.width);
  Expr* precision = countOf(spec.precision);
  uint32_t fill = 0;
  std::memcpy(&fill, spec.fill.data(), spec.fill.size());
  Expr* layout = callLibrary(
      "describeFormat",
      {integer(fill, ir::basicType(TypeKind::U32), location),
       integer(spec.alignment, ir::ByteType, location), boolean(spec.showsPlus, location),
       boolean(spec.padsWithZeros, location), width, boolean(spec.precision.has_value(), location),
       precision, integer(spec.notation, ir::ByteType, location)},
      location);
  return callLibrary("Formatted", {borrow(value), layout}, location);
}

/// Whether `str` of this type is the library's, which a sink can do without.
bool BodyChecker::isWrittenDirectly(TypeId type) {
  if (!types_[type].isNumber() && type != ir::BoolType && type != ir::StrType) return false;
  return llvm::none_of(context_.names.all(Namespace::Function, word::Str), [&](const auto& entry) {
    if (context_.names.isInLibrary(entry) || !context_.names.distance(entry, {file_, {}}))
      return false;
    auto& parameters = context_.program.functions[FunctionId(entry.index)].signature.parameters;
    return parameters.size() == 1 && parameters.front().type.id == type;
  });
}

/// `value` as something that a sink takes.
Resolution BodyChecker::textOf(Expr* value) {
  if (isWrittenDirectly(value->type)) return {borrow(value)};
  Call call{.name = word::Str, .location = value->location, .expected = ir::StrType};
  call.arguments.push_back({value, Passing::Operand});
  Resolution text = resolve(call);
  if (text.expr) text.expr = coerce(text.expr, ir::StrType);
  return text;
}

Expr* BodyChecker::writeText(ArrayRef<Expr*> parts, bool isPrinted, Location location) {
  Exprs steps;
  Exprs held;
  for (Expr* part : parts) {
    auto isLiteral = [](Expr* expr) {
      return expr->is(ir::Op::Constant) && expr->type == ir::StrType;
    };
    if (!held.empty() && isLiteral(held.back()) && isLiteral(part))
      held.back() = string(
          format("{0}{1}", held.back()->detail.constant().text, part->detail.constant().text),
          location);
    else
      held.push_back(hold(part, steps));
  }
  Expr* sink = hold(callLibrary(isPrinted ? "beginPrint" : "beginText", {}, location), steps);
  for (Expr* part : held)
    if (part->type != ir::NeverType)
      steps.push_back(callLibrary("appendText", {sink, part}, location));
  return sequence(steps, callLibrary(isPrinted ? "finishPrint" : "finishText", sink, location));
}

bool BodyChecker::isLibraryPrint(const Call& call) {
  if ((call.name != word::Print && call.name != word::Println) || !call.typeArguments.empty() ||
      call.qualifier)
    return false;
  return llvm::all_of(calls_.findCandidates(call, 1), [&](const Candidate& candidate) {
    return candidate.function &&
           context_.program.isLibrary(context_.program.functions[candidate.function]);
  });
}

Expr* BodyChecker::checkPrint(Call& call, Node argument) {
  Exprs parts;
  if (argument.is(NodeKind::Interpolation)) {
    parts = checkTextParts(argument);
  } else {
    Expr* value = check(argument);
    if (!isWrittenDirectly(value->type)) {
      call.arguments.push_back({value});
      return finishCall(call, {});
    }
    parts.push_back(borrow(value));
  }
  if (context_.index) {
    // No call is made, but the function that takes a `str` would do the same.
    for (const Candidate& candidate : calls_.findCandidates(call, 1))
      if (!candidate.rank.isGeneric) recordCallee(call.nameLocation, candidate, ir::VoidType);
  }
  if (call.name == word::Println) parts.push_back(string("\n", call.location));
  return writeText(parts, /*isPrinted=*/true, call.location);
}

} // namespace glen::sema
