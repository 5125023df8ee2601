#include "tests/interpreter/builtins.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/calls.h"
#include "tests/interpreter/checks.h"
#include "tests/interpreter/drops.h"
#include "tests/interpreter/loans.h"
#include "tests/interpreter/numbers.h"
#include "tests/interpreter/places.h"
#include "tests/interpreter/raw_memory.h"
#include "tests/interpreter/sending.h"
#include "tests/interpreter/strings.h"

#include "llvm/ADT/APInt.h"

#include <cmath>

namespace glen::interpreter {
namespace {

using ir::Builtin;
using ir::TypeId;
using llvm::APInt;

class BuiltinCall {
public:
  BuiltinCall(Machine& machine, const mono::Instance& callee, ArrayRef<Value> arguments)
      : machine_(machine), types_(machine.types), callee_(callee), arguments_(arguments) {}

  Value run() {
    switch (callee_.builtin) {
      case Builtin::Panic: trap("panic", readBytes(machine_, pointer(0)));
      case Builtin::TrapAs: trap(readBytes(machine_, pointer(0)), readBytes(machine_, pointer(1)));
      case Builtin::TrapMissingKey: trap("bounds", "the map has no such key");
      case Builtin::CheckIndex: checkIndex(integer(0), integer(1)); return {};
      case Builtin::CheckSlice: checkSlice(integer(0), integer(1), integer(2)); return {};
      case Builtin::CheckSize: checkSize(integer(0)); return {};

      case Builtin::NewArray: return newArray();
      case Builtin::NoElements:
        return pointerValue(allocate(machine_, Allocation::Kind::Constant, element(), 0));
      case Builtin::Length: return numberValue(lengthOf(machine_, pointer(0), parameterType(0)));
      case Builtin::Capacity: return numberValue(liveAllocation(machine_, pointer(0)).capacity);
      case Builtin::Push: checkRoom(); [[fallthrough]];
      case Builtin::PushUnchecked: push(); return {};
      case Builtin::Pop: return pop();
      case Builtin::GrowLength:
      case Builtin::ShrinkLength: setLength(integer(1)); return {};
      case Builtin::MoveElements: moveElements(); return {};
      case Builtin::TryRegrow: return numberValue(false);
      case Builtin::Share: return share();

      case Builtin::Slice: return slice(element());
      case Builtin::SpanOfRef: return pointerValue(pointer(0).withLength(1));
      case Builtin::SpanOfPointer:
        checkSize(integer(1));
        return pointerValue(pointer(0).withLength(integer(1)));
      case Builtin::SpanOfOwner: return spanOfOwner();
      case Builtin::CastSpan:
        return pointerValue(castSpan(machine_, pointer(0),
                                     machine_.shapes.elementOf(parameterType(0)),
                                     machine_.shapes.elementOf(resultShape().type)));
      case Builtin::ViewAddress: return pointerValue(rawPointerTo(pointer(0)));
      case Builtin::UnsafeStart:
      case Builtin::Strengthen: return arguments_[0];
      case Builtin::UnsafeAdd:
      case Builtin::Offset:
        return pointerValue(offsetPointer(machine_, pointer(0), element(), integer(1)));
      case Builtin::Swap: swap(); return {};
      case Builtin::Substring: return substring();
      case Builtin::IsLive: return numberValue(!isStale(machine_, pointer(0), parameterType(0)));

      case Builtin::IdentityOf: return numberValue(pointer(0).allocation.index);
      case Builtin::SizeOf: return numberValue(layout().size);
      case Builtin::AlignOf: return numberValue(layout().alignment);
      case Builtin::Reinterpret: return reinterpret();
      case Builtin::TakeAt: return load(machine_, pointer(0), element());
      case Builtin::InitAt: store(machine_, pointer(0), arguments_[1]); return {};
      case Builtin::MoveMemory:
        moveScalars(machine_, pointer(0), pointer(1), integer(2) * element().size);
        return {};
      case Builtin::Uninitialized: return uninitialized();
      case Builtin::Zeroed: return zeroed();
      case Builtin::Prefetch:
      case Builtin::Forget: return {};
      case Builtin::IsTrivial: return numberValue(!element().needsDrop);
      case Builtin::IsCopyable:
        return numberValue(types_.isCopyable(callee_.typeArguments.front()));

      case Builtin::Sqrt: return floatValue(std::sqrt(real(0)));
      case Builtin::Floor: return floatValue(std::floor(real(0)));
      case Builtin::Ceil: return floatValue(std::ceil(real(0)));
      case Builtin::Round: return floatValue(std::round(real(0)));
      case Builtin::Trunc: return floatValue(std::trunc(real(0)));
      case Builtin::Abs: return magnitude();
      case Builtin::Popcount: return numberValue(exact(0).popcount());
      case Builtin::LeadingZeros: return numberValue(exact(0).countl_zero());
      case Builtin::TrailingZeros: return numberValue(exact(0).countr_zero());
      case Builtin::RotateLeft: return integerValue(exact(0).rotl(bits(1) % number().bits()));
      case Builtin::AddOverflows: return overflows(&APInt::sadd_ov, &APInt::uadd_ov);
      case Builtin::SubOverflows: return overflows(&APInt::ssub_ov, &APInt::usub_ov);
      case Builtin::MulOverflows: return overflows(&APInt::smul_ov, &APInt::umul_ov);
      case Builtin::MulHigh:
        return numberValue(
            llvm::APIntOps::mulhu(APInt(64, bits(0)), APInt(64, bits(1))).getZExtValue());
      case Builtin::IsSigned: return numberValue(number().isSigned() || number().isFloat());

      case Builtin::SimdSplat: return splat();
      case Builtin::SimdSum: return sumOfLanes();
      case Builtin::SimdSelect: return selectLanes();
      case Builtin::SimdBits: return bitsOfMask();
      case Builtin::SimdLoad: return load(machine_, pointer(0).advanced(integer(1)), resultShape());
      case Builtin::SimdStore:
        store(machine_, pointer(1).advanced(integer(2)), arguments_[0]);
        return {};

      case Builtin::ParallelFor: parallelFor(); return {};
      case Builtin::LendArray: return numberValue(lendArray(machine_, pointer(0), element()));
      case Builtin::ReturnArray: machine_.memory[pointer(0).allocation].isLent = false; return {};
      // Not modelled: a view whose text an iteration has dropped stops the run when it is used.
      case Builtin::HoldShown: return {};
      case Builtin::CheckViews:
        trapIfShowsLent(machine_, {&machine_.shapes.of(parameterType(0)), arguments_[0]});
        return {};
      case Builtin::Sever: sever(machine_, pointer(0), element()); return {};
      case Builtin::TypeNumber: return numberValue(callee_.typeArguments.front().index);

      case Builtin::TryOpen: return numberValue(tryOpen());
      case Builtin::EndOpening: countOpening(bits(1) ? 1 : -1); return {};

      case Builtin::AddressOfFunction:
        return pointerValue(addressOfFunction(machine_, callee_.targets.front().second));
      case Builtin::Errno: return pointerValue(errorNumber());
      case Builtin::FrameRoom:
      case Builtin::ArrayInRoom:
      case Builtin::FillRoom:
      case Builtin::None: break;
    }
    llvm_unreachable("the callee is a builtin");
  }

private:
  // The arguments and their types.

  Pointer pointer(size_t index) const { return arguments_[index].front().pointer(); }
  int64_t integer(size_t index) const { return arguments_[index].front().integer(); }
  uint64_t bits(size_t index) const { return arguments_[index].front().bits(); }
  double real(size_t index) const { return floatOf(arguments_[index].front(), number()); }
  /// An argument of the first type argument's type, at the width of that type.
  APInt exact(size_t index) const { return APInt(64, bits(index)).trunc(number().bits()); }

  TypeId parameterType(size_t index) const { return callee_.signature.parameters[index].type.id; }
  const Shape& resultShape() const { return machine_.shapes.of(callee_.signature.result.id); }
  // Three views of the first type argument.
  const Shape& element() const { return machine_.shapes.of(callee_.typeArguments.front()); }
  const ir::Type& number() const { return types_[callee_.typeArguments.front()]; }
  const lower::Layout& layout() const { return machine_.layouts.of(callee_.typeArguments.front()); }

  // Arrays.

  Value newArray() {
    checkSize(integer(0));
    return pointerValue(allocate(machine_, Allocation::Kind::Array, element(), integer(0)));
  }

  Pointer elementAt(int64_t index) const { return pointer(0).advanced(index * element().size); }

  void checkRoom() {
    const Allocation& array = liveAllocation(machine_, pointer(0));
    if (array.length == array.capacity)
      trap("bounds", format("cannot push onto a full array of capacity {0}", array.capacity));
  }

  void push() {
    int64_t length = liveAllocation(machine_, pointer(0)).length;
    store(machine_, elementAt(length), arguments_[1]);
    setLength(length + 1);
  }

  Value pop() {
    int64_t length = liveAllocation(machine_, pointer(0)).length;
    if (length == 0) trap("bounds", "there is no element to pop");
    Value last = load(machine_, elementAt(length - 1), element());
    setLength(length - 1);
    return last;
  }

  void moveElements() {
    uint32_t length = liveAllocation(machine_, pointer(0)).length;
    if (length == 0) return;
    writableAllocation(machine_, pointer(1)).length = length;
    size_t count = length * element().size;
    llvm::copy(writable(machine_, pointer(0), count),
               writable(machine_, pointer(1), count).begin());
    setLength(0);
  }

  /// The elements that an array loses are unset.
  void setLength(int64_t length) {
    if (length == 0 && liveAllocation(machine_, pointer(0)).kind == Allocation::Kind::Constant)
      return;
    Allocation& array = writableAllocation(machine_, pointer(0));
    if (length < 0 || length > array.capacity)
      stop(Rule::Bounds, "this gives an array a length that it has no room for");
    if (length < array.length)
      llvm::fill(writable(machine_, elementAt(length), (array.length - length) * element().size),
                 Scalar());
    array.length = length;
  }

  Value share() {
    writableAllocation(machine_, pointer(0)).kind = Allocation::Kind::Shared;
    return arguments_[0];
  }

  // Views and strings.

  Value slice(const Shape& item) {
    checkSlice(integer(1), integer(2), pointer(0).length);
    return pointerValue(
        offsetPointer(machine_, pointer(0), item, integer(1)).withLength(integer(2)));
  }

  Value spanOfOwner() {
    checkSize(integer(1));
    Pointer span = pointer(0).withLength(integer(1));
    span.isTied = bool(span.allocation);
    if (span.isTied) machine_.ownersOfForeignMemory[span.allocation] = pointer(2).allocation;
    return pointerValue(span);
  }

  Value substring() {
    Value part = slice(machine_.shapes.of(ir::ByteType));
    retain(machine_, resultShape(), part);
    return part;
  }

  void swap() {
    Value first = load(machine_, pointer(0), element());
    store(machine_, pointer(0), load(machine_, pointer(1), element()));
    store(machine_, pointer(1), first);
  }

  // Raw memory.

  Value reinterpret() {
    const Shape& from = machine_.shapes.of(parameterType(0));
    const Shape& to = resultShape();
    bool isFromPointer = from.kind == Shape::Kind::RawPointer;
    if (to.kind == Shape::Kind::RawPointer) {
      const Shape& target = machine_.shapes.elementOf(to.type);
      return pointerValue(isFromPointer ? castPointer(machine_, pointer(0), target)
                                        : pointerAt(machine_, bits(0), target));
    }
    if (isFromPointer) return numberValue(addressOf(machine_, pointer(0)));
    auto laneOf = [&](const Shape& shape) -> const ir::Type& {
      return types_[shape.kind == Shape::Kind::Repeated ? shape.element->type : shape.type];
    };
    return castBits(arguments_[0], laneOf(from), laneOf(to));
  }

  Value uninitialized() {
    Value holes(element().size, Scalar(Scalar::Kind::Hole));
    return holes;
  }

  Value zeroed() {
    Value zeros(element().size);
    fillWithZeros(element(), zeros);
    return zeros;
  }

  Pointer errorNumber() {
    auto [known, isNew] = machine_.errorNumbers.try_emplace(machine_.scheduler.current());
    if (isNew)
      known->second = rawPointerTo(allocateFilled(
          machine_, Allocation::Kind::Scratch, machine_.shapes.of(ir::IntType), 1, numberValue(0)));
    return known->second;
  }

  // Numbers.

  Value floatValue(double value) const { return {roundFloat(value, number())}; }
  Value integerValue(const APInt& value) const {
    return {wrapInteger(value.getZExtValue(), number())};
  }

  Value magnitude() const {
    if (number().isFloat()) return floatValue(std::fabs(real(0)));
    return number().isSigned() ? integerValue(exact(0).abs()) : arguments_[0];
  }

  using CheckedOperation = APInt (APInt::*)(const APInt&, bool&) const;

  Value overflows(CheckedOperation ifSigned, CheckedOperation ifUnsigned) const {
    bool hasOverflowed = false;
    std::ignore =
        (exact(0).*(number().isSigned() ? ifSigned : ifUnsigned))(exact(1), hasOverflowed);
    return numberValue(hasOverflowed);
  }

  // Vectors.

  Value splat() const {
    Value lanes(resultShape().count, arguments_[0].front());
    return lanes;
  }

  Value sumOfLanes() const {
    Scalar sum = arguments_[0].front();
    for (const Scalar& lane : llvm::drop_begin(arguments_[0]))
      sum = compute(ir::Operation::Add, number(), sum, lane);
    return {sum};
  }

  Value selectLanes() const {
    Value lanes;
    for (auto [mask, first, second] : llvm::zip(arguments_[0], arguments_[1], arguments_[2]))
      lanes.push_back(mask.bits() ? first : second);
    return lanes;
  }

  Value bitsOfMask() const {
    uint64_t mask = 0;
    for (auto [index, lane] : llvm::enumerate(arguments_[0])) mask |= lane.bits() << index;
    return numberValue(mask);
  }

  // Isolates.

  /// Gives the count as it was. It is never frozen.
  int64_t countOpening(int64_t step) {
    Scalar& count = liveAllocation(machine_, pointer(0)).scalars.front();
    return std::exchange(count, Scalar::number(count.integer() + step)).integer();
  }

  bool tryOpen() {
    if (!bits(1)) return countOpening(1) >= 0;
    if (countOpening(-1) != 0) return false;
    machine_.freezer.checkChange(machine_.memory[pointer(0).allocation], "opens with `.rw`");
    return true;
  }

  // Threads.

  /// Each iteration is a range of its own, so that any two are compared. The function that is
  /// called here stores the results, and freezes everything by its call of a pure bound.
  void parallelFor() {
    machine_.races.beginLoop();
    for (int64_t index : llvm::seq(integer(0))) {
      machine_.races.beginIteration(machine_.memory.nextId());
      call(machine_, callee_.targets.front().second,
           {arguments_[1], numberValue(index), numberValue(index + 1)});
    }
    machine_.races.endLoop();
  }

  Machine& machine_;
  ir::Types& types_;
  const mono::Instance& callee_;
  ArrayRef<Value> arguments_;
};

} // namespace

Value callBuiltin(Machine& machine, const mono::Instance& builtin, ArrayRef<Value> arguments) {
  return BuiltinCall(machine, builtin, arguments).run();
}

} // namespace glen::interpreter
