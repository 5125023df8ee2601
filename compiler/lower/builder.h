// Appends instructions to one lowered function. It knows nothing of Glen's types.
#pragma once

#include "lower/module.h"

namespace glen::lower {

class Builder {
public:
  /// Begins the body of `id`.
  Builder(Module& module, FunctionId id);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  /// Bodies are most of the compiler's memory, so none keeps room to spare.
  ~Builder() { function.body.instructions.shrinkToFit(); }

  ValueId add(Scalar type, Operation operation);
  Scalar typeOf(ValueId value) const { return function.body.instructions[value].type; }
  /// The bits of an integer constant, cut to its width.
  std::optional<uint64_t> constantOf(ValueId value) const;

  // Values that take no code.
  ValueId argument(size_t index) const { return ValueId(index + 1); }
  ValueId integer(Scalar type, uint64_t bits);
  ValueId i32(uint64_t bits) { return integer(I32, bits); }
  ValueId i64(uint64_t bits) { return integer(I64, bits); }
  ValueId zero(Scalar type);
  ValueId addressOf(DataId data) { return add(Pointer, DataAddress{data}); }
  ValueId addressOf(FunctionId target);
  ValueId slot(uint64_t bytes, uint32_t alignment, Scalar contents = Void, Symbol name = {}) {
    return add(Pointer, Slot{bytes, alignment, contents, name});
  }

  // Arithmetic. Operations on constants are folded where that can save a check.
  ValueId binary(BinaryOp op, ValueId left, ValueId right, NoWrap noWrap = {}) {
    return add(typeOf(left), Binary{op, left, right, noWrap});
  }
  /// Adds a constant, which may be negative.
  ValueId plus(ValueId value, int64_t amount, NoWrap noWrap = {}) {
    return binary(BinaryOp::Add, value, integer(typeOf(value), amount), noWrap);
  }
  ValueId compare(Comparison comparison, ValueId left, ValueId right);
  ValueId compareToZero(Comparison comparison, ValueId value) {
    return compare(comparison, value, zero(typeOf(value)));
  }
  ValueId cast(CastKind kind, ValueId value, Scalar type);
  /// Extends or truncates an integer.
  ValueId resize(ValueId value, Scalar type, bool isSigned);
  /// An `I32` that is not negative, as an `I64`.
  ValueId widenIndex(ValueId index) { return cast(CastKind::ExtendNotNegative, index, I64); }
  ValueId select(ValueId condition, ValueId ifTrue, ValueId ifFalse) {
    return add(typeOf(ifTrue), Select{condition, ifTrue, ifFalse});
  }
  ValueId intrinsic(IntrinsicKind kind, Scalar type, ValueId first = {}, ValueId second = {}) {
    return add(type, Intrinsic{kind, {first, second}});
  }

  // Memory.
  ValueId offsetBy(ValueId address, uint64_t bytes);
  /// Adds an `I64`, with no promise that the result is in bounds.
  ValueId addBytes(ValueId address, ValueId bytes) {
    return add(Pointer, Offset{address, bytes, 1, /*isInBounds=*/false});
  }
  /// These two are for scalars that lie at their natural alignment.
  ValueId loadScalar(Scalar type, ValueId address, AliasClassId aliasClass = {});
  void storeScalar(ValueId value, ValueId address, AliasClassId aliasClass = {});

  /// Gives the callee's results.
  SmallVector<ValueId, 3> call(Call call);

  // Control flow.
  BlockId addBlock(const char* name, std::optional<uint32_t> number = {}) {
    return function.body.blocks.add({name, number});
  }
  /// The block before must have ended.
  void begin(BlockId block) { add(Void, Label{block}); }
  bool hasEnded() const;
  void jump(BlockId target) { add(Void, Jump{target}); }
  void branch(ValueId condition, BlockId ifTrue, BlockId ifFalse, bool isRarelyTrue = false) {
    add(Void, Branch{condition, ifTrue, ifFalse, isRarelyTrue});
  }
  void returnValues(ArrayRef<ValueId> values = {}) {
    add(Void, Return{module_.arena.copy(values)});
  }
  void unreachable() { add(Void, Unreachable{}); }

  /// `emitThen` may end its block itself.
  void when(ValueId condition, llvm::function_ref<void()> emitThen, bool isRare = false);
  /// Runs `emitCase(position)` where `value` is that of `values`, and then goes on, unless the
  /// case has ended its block. Any other value goes on at once.
  void choose(ValueId value, ArrayRef<uint32_t> values, llvm::function_ref<void(size_t)> emitCase);
  /// Emits a loop over `0..count`, from last to first. The index is an `I64`.
  void countDown(ValueId count, llvm::function_ref<void(ValueId index)> emitIteration);

  const FunctionId id;
  Function& function;
  // What each new instruction gets.
  PositionId position;
  ScopeListId openScopes;

private:
  Module& module_;
};

} // namespace glen::lower
