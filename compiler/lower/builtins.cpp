#include "lower/builtins.h"

#include "lower/arithmetic.h"
#include "lower/arrays.h"
#include "lower/bounds.h"
#include "lower/c_abi.h"
#include "lower/columns.h"
#include "lower/glue.h"
#include "lower/heap.h"
#include "lower/loans.h"
#include "lower/places.h"
#include "lower/sever.h"
#include "runtime/abi.h"

namespace glen::lower {
namespace {

using ir::Builtin;
using ir::TypeId;

/// The function that the runtime's workers call, with the loop's body, a range and a site.
FunctionId workerOf(Context& context, ir::FunctionId parallelFor, TypeId body) {
  FunctionId& known = context.instances[parallelFor];
  if (known) return known;
  const mono::Instance& instance = context.source.functions[parallelFor];
  Function function{.symbol = instance.symbol + "#worker",
                    .parameters = {{Pointer}, {I32}, {I32}, {I32}}};
  return known = declare(context, std::move(function), [&context, &instance, body](FunctionId id) {
           Emitter worker(context, id);
           call(worker, instance.targets.front().second,
                {peek(worker, {worker.argument(0), body}),
                 {worker.argument(1)},
                 {worker.argument(2)}},
                worker.argument(3));
           worker.returnValues();
         });
}

/// One call of a builtin, with a method for each that takes more than a step.
class BuiltinCall {
public:
  BuiltinCall(BodyEmitter& emitter, const ir::Instruction& call)
      : emitter_(emitter), call_(call),
        callee_(emitter.context.source.functions[call.detail.callee().function]) {}

  Value emit() {
    switch (callee_.builtin) {
      case Builtin::Panic: trapWithTexts(Runtime::TrapPanic); return {};
      case Builtin::TrapAs: trapWithTexts(Runtime::TrapAs); return {};
      case Builtin::TrapMissingKey:
        callRuntime(emitter_, Runtime::TrapMissingKey, site());
        return {};
      case Builtin::CheckIndex:
        checkIndex(emitter_, scalar(0), typeOf(0), scalar(1), site());
        return {};
      case Builtin::CheckSlice:
        checkSlice(emitter_, scalar(0), scalar(1), scalar(2), site());
        return {};
      case Builtin::CheckSize: checkSize(emitter_, scalar(0), site()); return {};

      case Builtin::NewArray: return {newArray()};
      case Builtin::NoElements: return {noElements(emitter_)};
      case Builtin::FrameRoom: return {frameRoom(emitter_)};
      case Builtin::ArrayInRoom:
      case Builtin::FillRoom: return {arrayInRoom()};
      case Builtin::Length: return {lengthOf(emitter_, call_.operand())};
      case Builtin::Capacity: return {loadSize(emitter_, array(), Hidden::Capacity)};
      case Builtin::Push: push(/*isChecked=*/true); return {};
      case Builtin::PushUnchecked: push(/*isChecked=*/false); return {};
      case Builtin::Pop: return pop();
      case Builtin::GrowLength:
      case Builtin::ShrinkLength:
        storeSize(emitter_, array(), Hidden::Length, scalar(1));
        return {};
      case Builtin::MoveElements: moveElements(); return {};
      case Builtin::TryRegrow: return {tryRegrow()};
      case Builtin::Share: return {share()};

      case Builtin::Slice: return slice().leaves();
      case Builtin::Substring: return substring().leaves();
      case Builtin::SpanOfRef:
        return SpanValue{start(0).address, start(0).guard, emitter_.i32(1)}.leaves();
      case Builtin::SpanOfPointer: return foreignSpan(eternalGuard(emitter_)).leaves();
      case Builtin::SpanOfOwner: return foreignSpan(scalar(2)).leaves();
      case Builtin::CastSpan: return castSpan().leaves();
      case Builtin::ViewAddress: return {start(0).address};
      case Builtin::UnsafeStart: return start(0).leaves();
      case Builtin::UnsafeAdd:
        return RefValue{elementAt(emitter_, start(0).address, type(), wide(1)), start(0).guard}
            .leaves();
      case Builtin::Swap: swap(); return {};
      case Builtin::IsLive:
        return {isLive(emitter_, value(0), typeOf(0), emitter_.frozen.of(call_.operand()))};
      // Generic code can name a weak reference to what is not an object, but can never make one.
      case Builtin::Strengthen: return emitter_.types.isObject(type()) ? value(0) : uninitialized();

      case Builtin::IdentityOf: return {emitter_.cast(CastKind::Reinterpret, scalar(0), I64)};

      case Builtin::SizeOf: return {emitter_.i32(emitter_.layoutOf(type()).size)};
      case Builtin::AlignOf: return {emitter_.i32(emitter_.layoutOf(type()).alignment)};
      case Builtin::Offset:
        return {elementAt(emitter_, scalar(0), type(), wide(1), /*isInBounds=*/false)};
      case Builtin::Reinterpret: return {emitter_.cast(CastKind::Reinterpret, scalar(0), result())};
      case Builtin::TakeAt: return load(emitter_, raw());
      case Builtin::InitAt: store(emitter_, value(1), raw()); return {};
      case Builtin::MoveMemory: moveMemory(); return {};
      case Builtin::Prefetch: prefetch(); return {};
      case Builtin::Uninitialized: return uninitialized();
      case Builtin::Zeroed: return zeroed();
      case Builtin::Forget: return {};
      case Builtin::IsTrivial: return {truth(!emitter_.types.needsDrop(type()))};
      case Builtin::IsCopyable: return {truth(emitter_.types.isCopyable(type()))};

      case Builtin::Sqrt: return {unary(IntrinsicKind::Sqrt)};
      case Builtin::Floor: return {unary(IntrinsicKind::Floor)};
      case Builtin::Ceil: return {unary(IntrinsicKind::Ceil)};
      case Builtin::Round: return {unary(IntrinsicKind::Round)};
      case Builtin::Trunc: return {unary(IntrinsicKind::Trunc)};
      case Builtin::Abs: return {abs()};
      case Builtin::Popcount: return {countBits(IntrinsicKind::Popcount)};
      case Builtin::LeadingZeros: return {countBits(IntrinsicKind::LeadingZeros)};
      case Builtin::TrailingZeros: return {countBits(IntrinsicKind::TrailingZeros)};
      case Builtin::RotateLeft:
        return {emitter_.intrinsic(IntrinsicKind::RotateLeft, result(), scalar(0),
                                   shiftCount(emitter_, scalar(1), result()))};
      case Builtin::AddOverflows:
        return {overflows(IntrinsicKind::AddOverflowsSigned, IntrinsicKind::AddOverflowsUnsigned)};
      case Builtin::SubOverflows:
        return {overflows(IntrinsicKind::SubtractOverflowsSigned,
                          IntrinsicKind::SubtractOverflowsUnsigned)};
      case Builtin::MulOverflows:
        return {overflows(IntrinsicKind::MultiplyOverflowsSigned,
                          IntrinsicKind::MultiplyOverflowsUnsigned)};
      case Builtin::MulHigh: return {multiplyHigh()};
      case Builtin::IsSigned: return {truth(number().isSigned() || number().isFloat())};

      case Builtin::SimdSplat:
        return {emitter_.intrinsic(IntrinsicKind::Splat, result(), scalar(0))};
      case Builtin::SimdSum:
        return {emitter_.intrinsic(IntrinsicKind::SumLanes, result(), scalar(0))};
      case Builtin::SimdSelect: return {emitter_.select(scalar(0), scalar(1), scalar(2))};
      case Builtin::SimdBits: return {laneBits()};
      case Builtin::SimdLoad:
        return load(emitter_, vectorAt(0, emitter_.locals.typeOf(call_.result)));
      case Builtin::SimdStore: store(emitter_, value(0), vectorAt(1, typeOf(0))); return {};

      case Builtin::ParallelFor: parallelFor(); return {};
      case Builtin::LendArray: return {lendArray(emitter_, start(0).guard, type())};
      case Builtin::ReturnArray: returnArray(emitter_, start(0).guard); return {};
      case Builtin::CheckViews:
        trapIfShowsLent(emitter_, spill(emitter_, value(0), typeOf(0)), site());
        return {};
      case Builtin::HoldShown:
        holdShown(emitter_, spill(emitter_, value(0), typeOf(0)), scalar(1), site());
        return {};
      case Builtin::TryOpen: return {tryOpen()};
      case Builtin::EndOpening: endOpening(); return {};
      case Builtin::Sever: sever(emitter_, {start(0).address, type()}, site()); return {};
      case Builtin::TypeNumber: return {emitter_.i32(type().index)};
      case Builtin::AddressOfFunction:
        return {emitter_.addressOf(callbackOf(emitter_.context, callee_.targets.front().second))};
      case Builtin::Errno: return {callRuntime(emitter_, Runtime::SavedErrno, {})};
      case Builtin::None: break;
    }
    llvm_unreachable("the callee is a builtin");
  }

private:
  // The arguments, by position.
  TypeId typeOf(size_t position) const { return emitter_.locals.typeOf(call_.operands[position]); }
  Value value(size_t position) { return emitter_.locals.valueOf(call_.operands[position]); }
  ValueId scalar(size_t position) { return value(position).front(); }
  ValueId wide(size_t position) {
    return convert(emitter_, scalar(position), typeOf(position), ir::I64Type);
  }
  RefValue start(size_t position) {
    return emitter_.context.representations.startOf(value(position), typeOf(position));
  }

  /// The first type argument.
  TypeId type() const { return callee_.typeArguments.front(); }
  bool hasColumns() const { return emitter_.context.placements.hasColumns(type()); }
  const ir::Type& number() const { return emitter_.types[type()]; }
  Scalar result() {
    return emitter_.representationOf(emitter_.locals.typeOf(call_.result)).leaves.front().type;
  }
  ValueId site() { return emitter_.site(call_); }
  ValueId truth(bool value) { return emitter_.integer(Bool, value ? 1 : 0); }

  void trapWithTexts(Runtime trap) {
    Value arguments;
    for (size_t position : llvm::seq(call_.operands.size()))
      llvm::append_range(arguments, registersOf(emitter_, StrValue::of(value(position))));
    arguments.push_back(site());
    callRuntime(emitter_, trap, arguments);
  }

  ArrayCell array(size_t position = 0) {
    return {emitter_.locals.cellBehind(call_.operands[position]),
            emitter_.types.unborrowed(typeOf(position))};
  }

  Address elementOf(ArrayCell array, ValueId index) {
    Address element = firstElementOf(emitter_, array);
    element.pointer = elementAt(emitter_, element.pointer, type(), emitter_.widenIndex(index));
    element.container = {array.type};
    element.isTyped = true;
    return element;
  }

  ValueId newArray() {
    checkSize(emitter_, scalar(0), site());
    return allocateArray(emitter_, callee_.signature.result.id, scalar(0));
  }

  ValueId arrayInRoom() {
    size_t last = call_.operands.size() - 1;
    ValueId capacity = last == 0 ? emitter_.i32(0) : scalar(0);
    checkSize(emitter_, capacity, site());
    return placeInRoom(emitter_, callee_.signature.result.id, capacity, scalar(last),
                       /*takesAll=*/callee_.builtin == Builtin::FillRoom);
  }

  void push(bool isChecked) {
    ArrayCell target = array();
    ValueId length = loadSize(emitter_, target, Hidden::Length);
    if (isChecked) {
      ValueId capacity = loadSize(emitter_, target, Hidden::Capacity);
      trapUnless(emitter_, emitter_.compare(Comparison::LessUnsigned, length, capacity),
                 Runtime::TrapFull, site(), [&] { return Value{capacity}; });
    }
    store(emitter_, value(1), elementOf(target, length));
    storeSize(emitter_, target, Hidden::Length, emitter_.plus(length, 1, NeverWraps));
  }

  Value pop() {
    ArrayCell source = array();
    ValueId length = loadSize(emitter_, source, Hidden::Length);
    trapUnless(emitter_, emitter_.compareToZero(Comparison::NotEqual, length), Runtime::TrapEmpty,
               site());
    ValueId last = emitter_.plus(length, -1, {.asSigned = true});
    storeSize(emitter_, source, Hidden::Length, last);
    return load(emitter_, elementOf(source, last));
  }

  void moveElements() {
    ArrayCell source = array(0);
    ArrayCell target = array(1);
    ValueId length = loadSize(emitter_, source, Hidden::Length);
    emitter_.when(emitter_.compareToZero(Comparison::NotEqual, length), [&] {
      relocate(source, target, length);
      storeSize(emitter_, target, Hidden::Length, length);
      storeSize(emitter_, source, Hidden::Length, emitter_.i32(0));
    });
  }

  void relocate(ArrayCell source, ArrayCell target, ValueId length) {
    Context& context = emitter_.context;
    auto writes = context.aliasClasses.ofArray(source.type, context.representations);
    Address from = firstElementOf(emitter_, source);
    Address to = firstElementOf(emitter_, target);
    if (!hasColumns()) {
      callRuntime(emitter_, Runtime::Relocate, {to.pointer, from.pointer, bytesOf(length)}, writes);
      return;
    }
    uint32_t width = from.columns.width;
    callRuntime(
        emitter_, Runtime::RelocateColumns,
        {to.pointer, emitter_.plus(to.columns.gap, width), from.pointer,
         emitter_.plus(from.columns.gap, width),
         emitter_.binary(BinaryOp::Multiply, emitter_.widenIndex(length), emitter_.i64(width)),
         emitter_.i32(emitter_.layoutOf(type()).size / width)},
        writes);
  }

  /// Columns would have to move apart, and the options for debugging need to see each free.
  ValueId tryRegrow() {
    const Options& options = emitter_.context.options;
    if (hasColumns() || options.poisons || options.hasDebugInfo) return truth(false);
    TypeId array = emitter_.types[typeOf(0)].element();
    Address owner = targetOf(emitter_, start(0), array);
    ValueId old = cellOf(emitter_, peek(emitter_, owner).front(), array);
    ValueId cell = regrowArray(emitter_, {old, array}, scalar(1));
    ValueId hasGrown = emitter_.compareToZero(Comparison::NotEqual, cell);
    emitter_.when(hasGrown, [&] { store(emitter_, {referenceTo(emitter_, cell, array)}, owner); });
    return hasGrown;
  }

  ValueId share() {
    ValueId cell = array().cell;
    storeHidden(emitter_, cell, Hidden::Count, emitter_.i32(1));
    return cell;
  }

  SpanValue slice() {
    SpanValue whole = SpanValue::of(value(0));
    checkSlice(emitter_, scalar(1), scalar(2), whole.length, site());
    return {elementAt(emitter_, whole.first, type(), emitter_.widenIndex(scalar(1))), whole.guard,
            scalar(2)};
  }

  SpanValue foreignSpan(ValueId guard) {
    checkSize(emitter_, scalar(1), site());
    return {scalar(0), guard, scalar(1)};
  }

  SpanValue castSpan() {
    SpanValue source = SpanValue::of(value(0));
    auto sizeOfElement = [&](TypeId span) {
      return emitter_.layoutOf(emitter_.types[span].element()).size;
    };
    uint64_t size = sizeOfElement(callee_.signature.result.id);
    ValueId bytes = emitter_.binary(BinaryOp::Multiply, emitter_.widenIndex(source.length),
                                    emitter_.i64(sizeOfElement(typeOf(0))));
    ValueId count = size == 0
                        ? emitter_.i64(0)
                        : emitter_.binary(BinaryOp::DivideUnsigned, bytes, emitter_.i64(size));
    ValueId length = emitter_.binary(BinaryOp::And, count, emitter_.i64(INT32_MAX));
    ValueId fits = emitter_.compare(
        Comparison::Equal, emitter_.binary(BinaryOp::Multiply, length, emitter_.i64(size)), bytes);
    trapUnless(emitter_, fits, Runtime::TrapCast, site(),
               [&] { return Value{bytes, emitter_.i64(size)}; });
    return {source.first, source.guard, emitter_.cast(CastKind::Truncate, length, I32)};
  }

  StrValue substring() {
    StrValue whole = StrValue::of(value(0));
    checkSlice(emitter_, scalar(1), scalar(2), whole.length, site());
    retain(emitter_, whole.leaves(), ir::StrType);
    return {whole.buffer, emitter_.binary(BinaryOp::Add, whole.offset, scalar(1), NeverWraps),
            scalar(2)};
  }

  void swap() {
    Address left = targetOf(emitter_, start(0), type());
    Address right = targetOf(emitter_, start(1), type());
    Value first = load(emitter_, left);
    store(emitter_, load(emitter_, right), left);
    store(emitter_, first, right);
  }

  Address raw() { return {.pointer = scalar(0), .type = type(), .isPacked = true}; }

  Value uninitialized() {
    return peek(emitter_, addSlot(emitter_, emitter_.locals.typeOf(call_.result)));
  }

  Value zeroed() {
    Address slot = addSlot(emitter_, type());
    emitter_.add(Void, ZeroBytes{slot.pointer, emitter_.i64(emitter_.layoutOf(type()).size), 1});
    return peek(emitter_, slot);
  }

  /// The count of an isolate's readers, or -1 while it is open for writing. It is never frozen, and
  /// the iterations of a parallel loop may change it at once.
  Address openings() {
    ValueId state = emitter_.locals.cellBehind(call_.operand());
    return fieldOf(emitter_, contentsOf(state, emitter_.types.unborrowed(typeOf(0))), 0);
  }

  ValueId openingStep() { return emitter_.select(scalar(1), emitter_.i32(-1), emitter_.i32(1)); }

  ValueId tryOpen() {
    Address count = openings();
    ValueId before = addToOpenings(count, openingStep());
    return emitter_.select(scalar(1), emitter_.compareToZero(Comparison::Equal, before),
                           emitter_.compareToZero(Comparison::GreaterOrEqualSigned, before));
  }

  void endOpening() {
    addToOpenings(openings(), emitter_.binary(BinaryOp::Subtract, emitter_.i32(0), openingStep()));
  }

  /// Gives the count as it was.
  ValueId addToOpenings(const Address& count, ValueId step) {
    if (emitter_.context.source.usesThreads)
      return callRuntime(emitter_, Runtime::AddAtomically, {count.pointer, step});
    ValueId before = peek(emitter_, count).front();
    store(emitter_, {emitter_.binary(BinaryOp::Add, before, step)}, count);
    return before;
  }

  /// The size of `count` elements.
  ValueId bytesOf(ValueId count) {
    return emitter_.binary(BinaryOp::Multiply, emitter_.widenIndex(count),
                           emitter_.i64(emitter_.layoutOf(type()).size), {.asUnsigned = true});
  }

  void prefetch() { emitter_.intrinsic(IntrinsicKind::Prefetch, Void, start(0).address); }

  void moveMemory() {
    emitter_.add(Void, CopyBytes{.target = scalar(0),
                                 .source = scalar(1),
                                 .count = bytesOf(scalar(2)),
                                 .mayOverlap = true});
  }

  ValueId unary(IntrinsicKind kind) {
    ValueId operand = scalar(0);
    return emitter_.intrinsic(kind, emitter_.typeOf(operand), operand);
  }

  ValueId abs() {
    if (number().isFloat()) return unary(IntrinsicKind::FloatAbs);
    return number().isSigned() ? unary(IntrinsicKind::Abs) : scalar(0);
  }

  ValueId countBits(IntrinsicKind kind) {
    return emitter_.resize(unary(kind), I32, /*isSigned=*/false);
  }

  ValueId overflows(IntrinsicKind ifSigned, IntrinsicKind ifUnsigned) {
    return emitter_.intrinsic(number().isSigned() ? ifSigned : ifUnsigned, Bool, scalar(0),
                              scalar(1));
  }

  ValueId multiplyHigh() {
    constexpr Scalar I128 = Scalar::integer(128);
    ValueId left = emitter_.cast(CastKind::ZeroExtend, scalar(0), I128);
    ValueId right = emitter_.cast(CastKind::ZeroExtend, scalar(1), I128);
    ValueId product = emitter_.binary(BinaryOp::Multiply, left, right, {.asUnsigned = true});
    ValueId upper =
        emitter_.binary(BinaryOp::ShiftRightUnsigned, product, emitter_.integer(I128, I64.bits));
    return emitter_.cast(CastKind::Truncate, upper, I64);
  }

  ValueId laneBits() {
    ValueId mask = scalar(0);
    ValueId bits =
        emitter_.cast(CastKind::Reinterpret, mask, Scalar::integer(emitter_.typeOf(mask).lanes));
    return emitter_.cast(CastKind::ZeroExtend, bits, I64);
  }

  /// The vector that starts in the span at `position`, at the index that follows it.
  Address vectorAt(size_t position, TypeId vector) {
    return {.pointer =
                elementAt(emitter_, start(position).address, emitter_.types[vector].element(),
                          emitter_.widenIndex(scalar(position + 1))),
            .type = vector,
            .isTyped = true,
            .isPacked = true,
            .frozenIn = emitter_.frozen.of(call_.operands[position])};
  }

  void parallelFor() {
    FunctionId worker = workerOf(emitter_.context, call_.detail.callee().function, typeOf(1));
    callRuntime(emitter_, Runtime::ParallelFor,
                {scalar(0), emitter_.addressOf(worker),
                 spill(emitter_, value(1), typeOf(1)).pointer, site()});
  }

  BodyEmitter& emitter_;
  const ir::Instruction& call_;
  const mono::Instance& callee_;
};

} // namespace

Value callBuiltin(BodyEmitter& emitter, const ir::Instruction& call) {
  return BuiltinCall(emitter, call).emit();
}

} // namespace glen::lower
