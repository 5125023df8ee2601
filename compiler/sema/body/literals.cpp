// Numbers, tuples and arrays.
#include "sema/body/body_checker.h"
#include "sema/constants/fold.h"
#include "sema/declare/type_rules.h"

#include "sema/constants/literals.h"
#include <charconv>

namespace glen::sema {
namespace {

template <typename Float>
std::optional<double> parseFloat(StringRef digits) {
  Float value = 0;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  return error == std::errc() ? std::optional<double>(value) : std::nullopt;
}

} // namespace

Expr* BodyChecker::checkInteger(Node node, TypeId expected) {
  TypeId type = literalType(types_, node, expected);
  std::optional<uint64_t> magnitude = parseInteger(node.symbol());
  bool isNegative = node.has(NodeFlag::Negative);
  if (isFloating(types_, type) && (!magnitude || !spelling(node.symbol()).starts_with("0")))
    return checkFloat(node, type);
  if (magnitude && isFloating(types_, type)) {
    auto value = static_cast<double>(*magnitude);
    return constant({.kind = ir::Constant::Kind::Float, .real = isNegative ? -value : value}, type,
                    node.location());
  }
  if (std::optional<uint64_t> bits = integerValue(node, types_[type]))
    return integer(*bits, type, node.location());

  bool fitsWider = magnitude && *magnitude <= INT64_MAX && type == ir::IntType && !expected;
  std::string text = format("{0}{1}", isNegative ? "-" : "", node.symbol());
  return failed(ErrorKind::TypeLiteralRange, node.location(),
                format("{0} does not fit {1}", text, quoted(type)),
                fitsWider ? format("write `{0}i64`", text) : "");
}

Expr* BodyChecker::checkFloat(Node node, TypeId expected) {
  TypeId type = literalType(types_, node, expected);
  StringRef digits = spelling(node.symbol());
  std::optional<double> value =
      type == ir::F32Type ? parseFloat<float>(digits) : parseFloat<double>(digits);
  if (!value) {
    return failed(ErrorKind::TypeLiteralRange, node.location(),
                  format("{0} does not fit {1}", digits, quoted(type)));
  }
  double real = node.has(NodeFlag::Negative) ? -*value : *value;
  return constant({.kind = ir::Constant::Kind::Float, .real = real}, type, node.location());
}

Expr* BodyChecker::checkTuple(Node node, TypeId expected) {
  if (node.size() == 0) return nothing(node.location());
  const ir::Type& wanted = types_[types_.unborrowed(expected ? expected : ir::ErrorType)];
  bool hasHints = wanted.kind == TypeKind::Tuple && wanted.arguments.size() == node.size();
  Exprs parts;
  SmallVector<TypeId> types;
  for (auto [index, child] : llvm::enumerate(node.children())) {
    TypeId hint =
        hasHints && wanted.arguments[index] != ir::NeverType ? wanted.arguments[index] : TypeId();
    Expr* part = check(child, hint);
    parts.push_back(hint && convert(part, hint, Passing::Stored) ? coerce(part, hint)
                                                                 : toValue(part));
    types.push_back(parts.back()->type);
    if (types_[types.back()].isRef())
      return failed(ErrorKind::EscapeHeap, child.location(), "a tuple cannot hold a `ref`");
  }
  return aggregate(validated(types_.make(TypeKind::Tuple, types), node.location()), parts,
                   node.location());
}

/// The element type that was written, or else the one that the context would like.
TypeId BodyChecker::elementHint(Node written, TypeId expected) {
  if (written) return resolver_.resolve(written).id;
  return expected && expected != ir::StrType ? spanElement(expected) : TypeId();
}

Expr* BodyChecker::checkArrayLiteral(Node node, TypeId expected) {
  SmallVector<Node> nodes(node.children(2));
  TypeId hint = elementHint(node[1], expected);
  Exprs elements = checkBranches(nodes, hint, [&](size_t index, TypeId wanted) {
    return node[1] ? checkAs(nodes[index], hint) : checkResult(nodes[index], wanted);
  });
  if (elements.empty() && !hint) {
    return failed(ErrorKind::TypeCannotInfer, node.location(), "this array has no element type",
                  "write `List<T>()` for a list that starts empty");
  }
  TypeId size = types_.size(elements.size());
  if (TypeId written = node[0] ? resolver_.resolveSize(node[0]) : size; written != size) {
    if (written == ir::ErrorType) return error(node.location());
    return failed(
        ErrorKind::TypeMismatch, node.location(),
        format("this array has {0} elements, not {1}", elements.size(), types_.name(written)));
  }
  TypeId element = elements.empty() ? hint : elements.front()->type;
  TypeId type = validated(types_.make(TypeKind::FixedArray, {element, size}), node.location());
  Expr* literal = aggregate(type, elements, node.location());
  literal->isBracketLiteral = !node[0] && type != ir::ErrorType;
  return literal;
}

/// Makes a `List` or a `[]T` of a bracket literal. Each element goes straight to its place.
Expr* BodyChecker::buildCollection(Expr* literal, TypeId type) {
  Location location = literal->location;
  TypeId element = types_[type].element();
  size_t count = types_[types_[literal->type].arguments[1]].payload;
  if (count == 0 && isList(type)) return callLibrary("List", {}, location, element);
  if (count > 0 && literal->is(ir::Op::Constant))
    return callLibrary(isList(type) ? "toList" : "toArray", literal, location);
  Expr* array =
      temporary(callLibrary("newArray", integer(count, ir::IntType, location), location, element));
  Exprs steps{array};
  for (Expr* part : literal->operands)
    steps.push_back(callLibrary("push", {borrow(array), coerce(part, element)}, location));
  return sequence(steps,
                  isList(type) ? callLibrary("List", move(array), location, element) : move(array));
}

Expr* BodyChecker::checkNewArray(Node node, TypeId expected) {
  bool isShared = node[0].has(NodeFlag::Shared);
  SmallVector<Node> arguments(node.children(1));
  if (arguments.size() != 2 && (isShared || arguments.size() != 1)) {
    return failed(ErrorKind::TypeNoOverload, node.location(), "these are not an array's arguments",
                  "write `[]T(capacity)`, `[]T(length, generator)` or `#[]T(length, generator)`");
  }
  StringRef name = isShared ? "generateSharedArray" : "generateArray";
  Call call{.name = intern(arguments.size() == 1 ? "newArray" : name),
            .location = node.location(),
            .expected = expected,
            .isInLibrary = true};
  if (node[0][0]) {
    ir::AnnotatedType array = resolver_.resolve(node[0]);
    call.typeArguments = {array.id == ir::ErrorType ? array.id : types_[array.id].element()};
    call.typeArgumentRegions = {array.regions.argument(0)};
  }
  call.arguments.push_back({checkAs(arguments.front(), ir::IntType)});
  return finishCall(call, ArrayRef(arguments).drop_front());
}

Expr* BodyChecker::checkNewFixedArray(Node node, TypeId expected) {
  TypeId size = resolver_.resolveSize(node[0]);
  Call call{.name = intern("generateFixedArray"),
            .location = node.location(),
            .typeArguments = {size},
            .expected = expected,
            .isInLibrary = true};
  if (node[1]) call.typeArguments.push_back(resolver_.resolve(node[1]).id);
  Expr* argument = checkPossibleCallee(node[2], node[1] ? call.typeArguments.back() : TypeId());
  // With room for one, `[#1](x)` may just as well list its element.
  if (size == types_.size(1) && !calls_.isCallable(argument)) {
    Expr* only = node[1] ? coerce(argument, call.typeArguments.back()) : toValue(argument);
    TypeId type = validated(types_.make(TypeKind::FixedArray, {only->type, size}), node.location());
    return aggregate(type, only, node.location());
  }
  call.arguments.push_back({argument});
  return finishCall(call, {});
}

Expr* BodyChecker::checkStackAlloc(Node node) {
  TypeId element = resolver_.resolve(node[0]).id;
  Expr* count = checkAs(node[1], ir::IntType);
  if (!types_.traits(element).isPlain) {
    return failed(ErrorKind::TypePromise, node[0].location(),
                  format("`stackalloc` needs plain elements, and {0} is not", quoted(element)));
  }
  return instruction(ir::Op::StackAlloc, types_.make(TypeKind::Span, element), node.location(),
                     count);
}

} // namespace glen::sema
