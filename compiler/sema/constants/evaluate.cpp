#include "sema/constants/evaluate.h"

#include "sema/constants/fold.h"
#include "sema/constants/literals.h"
#include "sema/declare/qualifiers.h"
#include "sema/declare/type_resolver.h"
#include "sema/index/indexer.h"
#include "support/limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

/// As in a body, an operand with a type of its own decides that of a literal beside it.
std::optional<TypedInteger> evaluateOperator(Context& context, Node node, FileId file,
                                             TypeId expected) {
  std::optional<ir::Operation> operation = operationNamed(node.symbol(), node.size());
  if (!operation || node.symbol() == word::Not) return std::nullopt;
  bool isShift = isShiftName(node.symbol());
  bool leftWaits = node.size() == 2 && !isShift && node[0].untyped() != syntax::Untyped::No;
  std::optional<TypedInteger> first = evaluate(context, node[leftWaits ? 1 : 0], file, expected);
  if (!first || first->type == ir::ErrorType) return first;
  std::optional<TypedInteger> second = first;
  if (node.size() == 2)
    second = evaluate(context, node[leftWaits ? 0 : 1], file, isShift ? TypeId() : first->type);
  if (second && second->type == ir::ErrorType) return second;
  if (!second || (!isShift && second->type != first->type)) return std::nullopt;
  if (leftWaits) std::swap(first, second);
  std::optional<ir::Constant> folded = fold(*operation, context.types[first->type],
                                            {.integer = first->bits}, {.integer = second->bits});
  return folded ? std::optional(TypedInteger{first->type, folded->integer}) : std::nullopt;
}

/// The basic type that `name` stands for, by itself or as an alias. It may give any other too.
TypeId basicTypeOf(Context& context, Node name, FileId file) {
  if (TypeId basic = ir::basicTypeNamed(name.symbol())) return basic;
  Node qualifier = name.is(NodeKind::NamedType) ? name.qualifier() : Node();
  TypeResolver resolver(context, file, *context.noGenerics);
  resolver.makeProvisional();
  return resolver.findAliased(
      name, {.file = file, .within = findQualifier(context, qualifier, file).package});
}

/// A conversion such as `u8(n)`.
std::optional<TypedInteger> evaluateConversion(Context& context, Node call, FileId file) {
  if (call.size() != 2 || !call[0].is(NodeKind::Name)) return std::nullopt;
  TypeId type = ir::basicTypeNamed(call[0].symbol());
  if (!type || !context.types[type].isInteger() || call[1].untyped() != syntax::Untyped::No)
    return std::nullopt;
  std::optional<TypedInteger> value = evaluate(context, call[1], file, {});
  if (!value || value->type == ir::ErrorType) return value;
  // An addition cuts its operands to the type's width.
  return TypedInteger{
      type, fold(ir::Operation::Add, context.types[type], {.integer = value->bits}, {})->integer};
}

/// Reports a name that means nothing among the operands of `node`, and says whether there is one.
/// The sizes that depend on its constant then need no error of their own.
bool reportUnknownName(Context& context, Node node, FileId file) {
  if (node.is(NodeKind::Operator) || node.is(NodeKind::Parentheses))
    return llvm::any_of(node.children(),
                        [&](Node child) { return reportUnknownName(context, child, file); });
  auto isDeclared = [&](Namespace space) {
    return !context.names.all(space, node.symbol()).empty();
  };
  if (!node.is(NodeKind::Name) || context.names.mayBeLost(node.symbol()) ||
      llvm::any_of(std::array{Namespace::Constant, Namespace::Function, Namespace::Type},
                   isDeclared))
    return false;
  context.diagnostics.report(context.names.explainUnknown(
      Namespace::Constant, {node.symbol(), node.location()}, {file}, "local or constant"));
  return true;
}

} // namespace

std::optional<TypedInteger> evaluate(Context& context, Node node, FileId file, TypeId expected) {
  if (node.is(NodeKind::Parentheses)) return evaluate(context, node[0], file, expected);
  if (node.is(NodeKind::Operator)) return evaluateOperator(context, node, file, expected);
  if (node.is(NodeKind::Call)) return evaluateConversion(context, node, file);
  if (node.is(NodeKind::Integer)) {
    TypeId type = literalType(context.types, node, expected);
    std::optional<uint64_t> bits =
        context.types[type].isInteger() ? integerValue(node, context.types[type]) : std::nullopt;
    return bits ? std::optional(TypedInteger{type, *bits}) : std::nullopt;
  }
  if (!node.is(NodeKind::Name) && !node.is(NodeKind::NamedType) && !node.is(NodeKind::Member))
    return std::nullopt;
  Node qualifier = node.is(NodeKind::Member) ? node[0] : node.qualifier();
  Viewpoint from{.file = file, .within = findQualifier(context, qualifier, file).package};
  if (qualifier && !from.within) return std::nullopt;
  const Names::Entry* entry =
      context.names.nearest(Namespace::Constant, {node.symbol(), node.location()}, from);
  if (!entry) return std::nullopt;
  context.record(node.location(), describeConst(context, ConstId(entry->index)));
  return evaluate(context, context.consts[ConstId(entry->index)]);
}

std::optional<TypedInteger> evaluate(Context& context, Const& constant) {
  llvm::SaveAndRestore depth(context.resolutionDepth, context.resolutionDepth + 1);
  if (depth.get() >= limits::ResolutionDepth || std::exchange(constant.isEvaluated, true))
    return constant.integer;
  Node written = constant.syntax->type;
  TypeId declared =
      written.is(NodeKind::NamedType) ? basicTypeOf(context, written, constant.file) : TypeId();
  std::optional<TypedInteger> value =
      evaluate(context, constant.syntax->value, constant.file, declared);
  if (!value && reportUnknownName(context, constant.syntax->value, constant.file))
    value = {ir::ErrorType};
  if (value && (!written || value->type == declared || value->type == ir::ErrorType))
    constant.integer = value;
  return constant.integer;
}

} // namespace glen::sema
