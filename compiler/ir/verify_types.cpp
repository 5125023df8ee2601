// The types that each op takes and gives.
#include "ir/verify.h"

namespace glen::ir {
namespace {

class TypeVerifier {
public:
  TypeVerifier(Types& types, const Function& function, const Instruction& instruction)
      : types_(types), function_(function), instruction_(instruction),
        place_(instruction.place.base ? types.typeOf(instruction.place, *function.body) : TypeId()),
        result_(instruction.result ? function.body->locals[instruction.result].type : TypeId()) {
    for (LocalId operand : instruction.operands)
      operands_.push_back(function.body->locals[operand].type);
  }

  const char* run(llvm::function_ref<Signature(const Callee&)> signatureOf) {
    switch (instruction_.op) {
      case Op::Constant: return unless(takes(0) && result_, "it takes nothing, and gives a value");
      case Op::Global:
        return unless(takes(0) && gives(TypeKind::ReadOnlyRef), "it gives a readonly ref");
      case Op::SizeValue: return unless(takes(0) && result_ == IntType, "it gives an int");
      case Op::Compute: return checkCompute();
      case Op::Convert:
        return unless(takes(1) && isNumber(operands_[0]) && result_ && isNumber(result_),
                      "it converts a number to a number");
      case Op::Construct: return checkConstruct();
      case Op::Call: return checkCall(signatureOf(instruction_.detail.callee()));
      case Op::Read:
        return unless(place_ && result_ == types_.borrow(place_), "the result is not a borrow");
      case Op::Move:
        if (!instruction_.place.isLocal()) return "only a whole local moves";
        [[fallthrough]];
      case Op::Take:
        return unless(place_ && result_ == place_, "the result differs from the place");
      case Op::RefOf:
        return unless(place_ && result_ && types_[result_].isRef() &&
                          types_[result_].element() == place_,
                      "the result is not a ref to the place");
      case Op::Init:
        if (!instruction_.place.isLocal()) return "only a whole local is initialized";
        [[fallthrough]];
      case Op::Assign:
      case Op::Exchange: return checkStore();
      case Op::End: return "ownership leaves none";
      case Op::Release:
      case Op::Drop:
      case Op::Retain:
      case Op::Close:
      case Op::CheckUnlent:
      case Op::CheckLive: return unless(takes(1) && !result_, "it takes one value, and gives none");
      case Op::Tag:
        return unless(place_ && types_.is(types_.unborrowed(place_), NominalKind::Enum) &&
                          result_ == IntType,
                      "it gives the int of an enum");
      case Op::CheckIndex:
        return unless(takes(2) && isInteger(operands_[0]) && operands_[1] == IntType,
                      "it takes an integer and an int");
      case Op::Length:
        return unless(takes(1) && elementOf(operands_[0]) && result_ == IntType,
                      "it gives the int of an array, a span or a string");
      case Op::View: return checkView();
      case Op::StackAlloc:
        return unless(takes(1) && operands_[0] == IntType && gives(TypeKind::Span),
                      "it takes an int, and gives a span");
      case Op::StackFree:
        return unless(takes(1) && types_.is(operands_[0], TypeKind::Span), "it takes a span");
      case Op::Upcast: return unless(takes(1) && isInterface(result_), "it gives an interface");
      case Op::Downcast:
        return unless(takes(1) && isInterface(operands_[0]) && result_, "it takes an interface");
      case Op::IsInstance:
        return unless(takes(1) && isInterface(operands_[0]) && result_ == BoolType,
                      "it gives the bool of an interface");
      case Op::Retype: return checkRetype();
      case Op::Isolate:
        return unless(takes(1) && result_ == types_.isolate(operands_[0]),
                      "the result is not an isolate of the operand");
      case Op::Open:
        return unless(place_ && types_.is(place_, TypeKind::Isolate) &&
                          result_ == types_.borrow(types_[place_].element()),
                      "the result is not a borrow of what the isolate holds");
      case Op::Jump: return unless(takes(0) && hasTargets(1), "it has one target");
      case Op::Branch:
        if (!hasTargets(2)) return "it has two targets";
        return unless(takes(1) && operands_[0] == BoolType, "the condition is not a bool");
      case Op::Return:
        return unless(takes(1) && operands_[0] == function_.signature.result.id,
                      "the value is not of the result type");
      case Op::Unreachable: break;
    }
    return unless(takes(0) && hasTargets(0), "it takes nothing");
  }

private:
  static const char* unless(bool isRight, const char* fault) { return isRight ? nullptr : fault; }

  bool takes(size_t count) const { return operands_.size() == count; }
  bool gives(TypeKind kind) const { return result_ && types_.is(result_, kind); }
  bool hasTargets(int count) const {
    return llvm::count_if(instruction_.targets, [](BlockId id) { return bool(id); }) == count;
  }
  bool isNumber(TypeId id) const { return types_[id].isNumber() || types_.promises(id).isNumber; }
  bool isInteger(TypeId id) const {
    return types_[id].isInteger() || types_.promises(id).isInteger;
  }

  /// A type parameter may stand for an interface, where a bound says so.
  bool isInterface(TypeId id) const {
    if (!id) return false;
    TypeId target = types_.is(id, TypeKind::Weak) ? types_[id].element() : types_.unborrowed(id);
    const Nominal* nominal = types_.nominalOf(target);
    return nominal ? nominal->isInterface() : types_.is(target, TypeKind::Parameter);
  }

  /// That of a string, a span, an array on the heap or a ref to a fixed array.
  TypeId elementOf(TypeId id) const {
    if (id == StrType) return ByteType;
    const Type& type = types_[types_.unborrowed(id)];
    if (type.isRef() && types_.is(types_.unborrowed(type.element()), TypeKind::FixedArray))
      return types_.project(type.element(), {Projection::Kind::Element});
    bool isArray = type.kind == TypeKind::Array || type.kind == TypeKind::SharedArray;
    return isArray || type.isSpan() ? type.element() : TypeId();
  }

  const char* checkCompute() const {
    Operation operation = instruction_.detail.operation();
    bool isUnary = llvm::is_contained(
        {Operation::Complement, Operation::Negate, Operation::Increment}, operation);
    if (!takes(isUnary ? 1 : 2) || !result_) return "wrong number of operands";
    bool isShift = operation == Operation::ShiftLeft || operation == Operation::ShiftRight;
    // References of different types may be to one object.
    bool isIdentity = types_.is(operands_[0], TypeKind::Weak) || types_.isReference(operands_[0]);
    if (operands_.front() != operands_.back() && !isShift && !isIdentity)
      return "the operands differ";
    if (!isComparison(operation))
      return unless(result_ == operands_[0], "the result differs from the operands");
    bool isVector = types_.is(operands_[0], TypeKind::Simd);
    return unless(isVector ? gives(TypeKind::Simd) : result_ == BoolType,
                  "a comparison gives bools");
  }

  const char* checkConstruct() const {
    if (!result_) return "it gives a value";
    const Type& made = types_[result_];
    if (made.kind == TypeKind::FixedArray)
      return unless(takes(types_[made.arguments[1]].payload) &&
                        std::cmp_equal(llvm::count(operands_, made.element()), operands_.size()),
                    "the operands are not the array's elements");
    return unless(
        llvm::equal(operands_, types_.fields(result_, instruction_.detail.construction().variant)),
        "the operands are not the fields");
  }

  const char* checkCall(const Signature& signature) const {
    if (!takes(signature.parameters.size())) return "wrong number of arguments";
    for (auto [parameter, operand] : llvm::zip(signature.parameters, operands_))
      if (parameter.type.id != operand) return "an argument differs from its parameter";
    return unless(signature.result.id == result_, "the result differs from the callee's");
  }

  const char* checkStore() const {
    if (!takes(1) || operands_[0] != place_) return "the value differs from the place";
    return unless(result_ == (instruction_.op == Op::Exchange ? place_ : TypeId()),
                  "only an exchange gives the old value");
  }

  const char* checkView() const {
    if (!takes(1) || !result_) return "it takes one value, and gives a view";
    const Type& source = types_[operands_[0]];
    if (gives(TypeKind::ReadOnlyRef))
      return unless(source.isRef() && source.element() == types_[result_].element(),
                    "the operand is not a ref to the same type");
    return unless(types_[result_].isSpan() && types_[result_].element() == elementOf(operands_[0]),
                  "the result is not a span of the operand's elements");
  }

  const char* checkRetype() const {
    if (!takes(1) || !result_) return "it takes one value, and gives one";
    bool weakens =
        gives(TypeKind::Weak) && types_[result_].element() == types_.unborrowed(operands_[0]);
    return unless(weakens || operands_[0] == result_ || operands_[0] == types_.isolate(result_),
                  "the result has other bits than the operand");
  }

  Types& types_;
  const Function& function_;
  const Instruction& instruction_;
  TypeId place_;
  TypeId result_;
  SmallVector<TypeId, 4> operands_;
};

} // namespace

const char* verifyTypes(Types& types, const Function& function, const Instruction& instruction,
                        llvm::function_ref<Signature(const Callee&)> signatureOf) {
  return TypeVerifier(types, function, instruction).run(signatureOf);
}

} // namespace glen::ir
