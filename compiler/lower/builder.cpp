#include "lower/builder.h"

#include "llvm/ADT/APInt.h"

namespace glen::lower {
namespace {

/// Nothing for the comparisons that are not worth folding.
std::optional<bool> fold(Comparison comparison, const llvm::APInt& left, const llvm::APInt& right) {
  if (comparison == Comparison::Equal) return left == right;
  if (comparison == Comparison::NotEqual) return left != right;
  if (comparison == Comparison::LessUnsigned) return left.ult(right);
  if (comparison == Comparison::GreaterOrEqualSigned) return left.sge(right);
  return std::nullopt;
}

Access naturalAccess(Scalar type, AliasClassId aliasClass) {
  constexpr uint64_t Word = 8;
  return {.alignment = static_cast<uint8_t>(std::min(type.bytes(), Word)),
          .aliasClass = aliasClass};
}

} // namespace

Builder::Builder(Module& module, FunctionId id)
    : id(id), function(module.functions[id]), module_(module) {
  constexpr size_t UsualInstructions = 256;
  function.body.instructions.reserve(UsualInstructions);
  begin(addBlock("entry"));
  for (auto [index, parameter] : llvm::enumerate(function.parameters))
    add(parameter.type, Argument{static_cast<uint32_t>(index)});
  if (function.debug) position = function.debug->positions.add({.line = function.debug->line});
}

ValueId Builder::add(Scalar type, Operation operation) {
  return function.body.instructions.add({operation, type, position, openScopes});
}

std::optional<uint64_t> Builder::constantOf(ValueId value) const {
  const auto* constant = std::get_if<IntegerConstant>(&function.body.instructions[value].operation);
  return constant ? std::optional(constant->bits) : std::nullopt;
}

ValueId Builder::integer(Scalar type, uint64_t bits) {
  return add(type, IntegerConstant{bits & llvm::maxUIntN(std::min<uint8_t>(type.bits, 64))});
}

ValueId Builder::zero(Scalar type) {
  return type.kind == Scalar::Kind::Float ? add(type, FloatConstant{0}) : integer(type, 0);
}

ValueId Builder::addressOf(FunctionId target) {
  module_.calls.addEdge(id, target);
  return add(Pointer, FunctionAddress{target});
}

ValueId Builder::compare(Comparison comparison, ValueId left, ValueId right) {
  Scalar type = typeOf(left);
  Scalar result{Scalar::Kind::Integer, 1, type.lanes};
  if (auto a = constantOf(left), b = constantOf(right); a && b)
    if (std::optional<bool> holds = fold(comparison, {type.bits, *a}, {type.bits, *b}))
      return integer(result, *holds);
  return add(result, Compare{comparison, left, right});
}

ValueId Builder::cast(CastKind kind, ValueId value, Scalar type) {
  return typeOf(value) == type ? value : add(type, Cast{kind, value});
}

ValueId Builder::resize(ValueId value, Scalar type, bool isSigned) {
  unsigned bits = typeOf(value).bits;
  if (std::optional<uint64_t> constant = constantOf(value); constant && type.bits <= 64)
    return integer(type, isSigned ? llvm::SignExtend64(*constant, bits) : *constant);
  if (type.bits < bits) return cast(CastKind::Truncate, value, type);
  return cast(isSigned ? CastKind::SignExtend : CastKind::ZeroExtend, value, type);
}

ValueId Builder::offsetBy(ValueId address, uint64_t bytes) {
  return bytes == 0 ? address : add(Pointer, Offset{address, i64(bytes), 1, /*isInBounds=*/true});
}

ValueId Builder::loadScalar(Scalar type, ValueId address, AliasClassId aliasClass) {
  return add(type, Load{address, naturalAccess(type, aliasClass)});
}

void Builder::storeScalar(ValueId value, ValueId address, AliasClassId aliasClass) {
  add(Void, Store{address, value, naturalAccess(typeOf(value), aliasClass)});
}

SmallVector<ValueId, 3> Builder::call(Call call) {
  ArrayRef<Parameter> results = module_.functions[call.callee].results;
  module_.calls.addEdge(id, call.callee);
  call.arguments = module_.arena.copy(call.arguments);
  ValueId made = add(results.size() == 1 ? results.front().type : Void, call);
  if (results.size() == 1) return {made};
  SmallVector<ValueId, 3> values;
  for (auto [index, result] : llvm::enumerate(results))
    values.push_back(add(result.type, CallResult{made, static_cast<uint32_t>(index)}));
  return values;
}

bool Builder::hasEnded() const {
  const Operation& last = std::prev(function.body.instructions.end())->operation;
  return std::holds_alternative<Jump>(last) || std::holds_alternative<Branch>(last) ||
         std::holds_alternative<Switch>(last) || std::holds_alternative<Return>(last) ||
         std::holds_alternative<Unreachable>(last);
}

void Builder::when(ValueId condition, llvm::function_ref<void()> emitThen, bool isRare) {
  BlockId then = addBlock("then");
  BlockId after = addBlock("after");
  branch(condition, then, after, isRare);
  begin(then);
  emitThen();
  if (!hasEnded()) jump(after);
  begin(after);
}

void Builder::choose(ValueId value, ArrayRef<uint32_t> values,
                     llvm::function_ref<void(size_t)> emitCase) {
  BlockId done = addBlock("done");
  auto cases = llvm::map_to_vector(
      values, [&](uint32_t each) { return SwitchCase{each, addBlock("case")}; });
  add(Void, Switch{value, done, module_.arena.copy(ArrayRef(cases))});
  for (auto [index, each] : llvm::enumerate(cases)) {
    begin(each.target);
    emitCase(index);
    if (!hasEnded()) jump(done);
  }
  begin(done);
}

void Builder::countDown(ValueId count, llvm::function_ref<void(ValueId)> emitIteration) {
  ValueId left = slot(I32.bytes(), I32.bytes(), I32);
  storeScalar(count, left);
  BlockId iteration = addBlock("iteration");
  BlockId done = addBlock("done");
  branch(compareToZero(Comparison::NotEqual, count), iteration, done);
  begin(iteration);
  ValueId index = binary(BinaryOp::Subtract, loadScalar(I32, left), i32(1), {.asUnsigned = true});
  storeScalar(index, left);
  emitIteration(resize(index, I64, /*isSigned=*/false));
  branch(compareToZero(Comparison::NotEqual, index), iteration, done);
  begin(done);
}

} // namespace glen::lower
