#include "sema/constants/evaluate.h"

#include "sema/constants/fold.h"
#include "sema/constants/literals.h"
#include "sema/index/indexer.h"
#include "support/limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace glen::sema {
namespace {

/// As in a body, an operand with a type of its own decides that of a literal beside it.
std::optional<TypedInteger> evaluateOperator(Context& context, Node node, FileId file,
                                             TypeId expected) {
  std::optional<ir::Operation> operation = operationNamed(node.symbol(), node.size());
  if (!operation) return std::nullopt;
  bool isShift = isShiftName(node.symbol());
  bool leftWaits = node.size() == 2 && !isShift && node[0].untyped() != syntax::Untyped::No;
  std::optional<TypedInteger> first = evaluate(context, node[leftWaits ? 1 : 0], file, expected);
  if (!first) return std::nullopt;
  std::optional<TypedInteger> second = first;
  if (node.size() == 2)
    second = evaluate(context, node[leftWaits ? 0 : 1], file, isShift ? TypeId() : first->type);
  if (!second || (!isShift && second->type != first->type)) return std::nullopt;
  if (leftWaits) std::swap(first, second);
  std::optional<ir::Constant> folded = fold(*operation, context.types[first->type],
                                            {.integer = first->bits}, {.integer = second->bits});
  return folded ? std::optional(TypedInteger{first->type, folded->integer}) : std::nullopt;
}

} // namespace

std::optional<TypedInteger> evaluate(Context& context, Node node, FileId file, TypeId expected) {
  if (node.is(NodeKind::Parentheses)) return evaluate(context, node[0], file, expected);
  if (node.is(NodeKind::Operator)) return evaluateOperator(context, node, file, expected);
  if (node.is(NodeKind::Integer)) {
    TypeId type = literalType(context.types, node, expected);
    std::optional<uint64_t> bits =
        context.types[type].isInteger() ? integerValue(node, context.types[type]) : std::nullopt;
    return bits ? std::optional(TypedInteger{type, *bits}) : std::nullopt;
  }
  if (!node.is(NodeKind::Name) && !node.is(NodeKind::NamedType)) return std::nullopt;
  auto id = context.names.nearest(Namespace::Constant, {node.symbol(), node.location()}, file);
  if (!id) return std::nullopt;
  context.record(node.location(), describeConst(context, ConstId(*id)));
  return evaluate(context, context.consts[ConstId(*id)]);
}

std::optional<TypedInteger> evaluate(Context& context, Const& constant) {
  llvm::SaveAndRestore depth(context.resolutionDepth, context.resolutionDepth + 1);
  if (depth.get() >= limits::ResolutionDepth || std::exchange(constant.isEvaluated, true))
    return constant.integer;
  Node written = constant.syntax->type;
  TypeId declared =
      written.is(NodeKind::NamedType) ? ir::basicTypeNamed(written.symbol()) : TypeId();
  std::optional<TypedInteger> value =
      evaluate(context, constant.syntax->value, constant.file, declared);
  if (value && (!written || value->type == declared)) constant.integer = value;
  return constant.integer;
}

} // namespace glen::sema
