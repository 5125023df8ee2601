#include "tests/interpreter/instructions.h"

#include "tests/interpreter/access.h"
#include "tests/interpreter/calls.h"
#include "tests/interpreter/checks.h"
#include "tests/interpreter/constants.h"
#include "tests/interpreter/drops.h"
#include "tests/interpreter/numbers.h"
#include "tests/interpreter/openings.h"
#include "tests/interpreter/raw_memory.h"

namespace glen::interpreter {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::TypeId;
using Kind = Shape::Kind;

class Executor {
public:
  explicit Executor(Frame& frame)
      : frame_(frame), machine_(frame.machine), types_(machine_.types), openings_(frame) {}

  Value run() {
    while (next_) {
      const ir::Block& block = frame_.body.blocks[std::exchange(next_, {})];
      machine_.budget.spendSteps(block.instructions.size());
      for (const Instruction& instruction : block.instructions) {
        frame_.advanceTo(instruction);
        execute(instruction);
      }
    }
    return std::move(returned_);
  }

private:
  /// Every field of an instruction whose meaning depends on its op is decoded here.
  void execute(const Instruction& instruction) {
    ArrayRef<LocalId> operands = instruction.operands;
    LocalId operand = operands.empty() ? LocalId() : operands.front();
    LocalId result = instruction.result;
    const ir::Place& place = instruction.place;
    auto give = [&](ArrayRef<Scalar> value) { frame_.define(result, value); };
    switch (instruction.op) {
      case Op::Constant: return give(constant(instruction.detail.constant(), result));
      case Op::Global: return give(global(instruction.detail.global()));
      case Op::Compute: return give(computeOn(instruction.detail.operation(), operands));
      case Op::Convert:
        return give(convert(frame_.scalarOf(operand), typeOf(operand), typeOf(result)));
      case Op::Construct:
        return give(construct(instruction.detail.construction().variant, operands, result));
      case Op::Call: return give(callWith(instruction.detail.callee().function, operands, result));

      case Op::Read: return give(read(resolve(frame_, place), result));
      case Op::Move: return give(move(place.base));
      case Op::Take: return give(take(resolve(frame_, place)));
      case Op::Release: return release(operand);
      case Op::RefOf: return give(refOf(resolve(frame_, place), result));
      case Op::Init: return frame_.define(place.base, consume(operand));
      case Op::Assign: return assign(resolve(frame_, place), consume(operand));
      case Op::Exchange: return give(exchange(resolve(frame_, place), consume(operand)));
      case Op::Drop: return dropLocal(operand);
      case Op::Retain: return retain(machine_, frame_.shapeOf(operand), frame_.valueOf(operand));
      case Op::Tag: return give(valueIn(readable(frame_, resolve(frame_, place)).front()));

      case Op::CheckLive: return checkLive(operand);
      case Op::CheckUnlent: unsupported("a parallel loop that writes");
      case Op::CheckIndex: return checkIndexOf(operand, frame_.scalarOf(operands[1]).integer());

      case Op::Length:
        return give(numberValue(lengthOf(machine_, pointerOf(operand), frame_.typeOf(operand))));
      case Op::View: return give(view(operand, result));
      case Op::StackAlloc: return give(stackAlloc(frame_.scalarOf(operand).integer(), result));
      case Op::StackFree: return machine_.memory.end(pointerOf(operand).allocation, machine_.site);

      case Op::Upcast: return give(upcast(operand, result));
      case Op::Downcast: return give(downcast(operand, result));
      case Op::IsInstance: return give(numberValue(structOf(operand) == instruction.detail.type()));
      case Op::Retype: return give(consume(operand));

      case Op::Jump: next_ = instruction.targets[0]; return;
      case Op::Branch: next_ = instruction.targets[frame_.scalarOf(operand).bits() ? 0 : 1]; return;
      case Op::Return: returned_ = consume(operand); return;
      case Op::Unreachable: stop(Rule::Unreachable, "the compiler takes this to be unreachable");

      case Op::SizeValue:
      case Op::End:
      case Op::Isolate:
      case Op::Open:
      case Op::Close: llvm_unreachable("earlier stages remove these");
    }
  }

  const ir::Type& typeOf(LocalId id) const { return types_[frame_.typeOf(id)]; }
  Pointer pointerOf(LocalId id) { return frame_.scalarOf(id).pointer(); }

  /// Takes over an operand. One that can be copied may have other uses, and keeps its bits.
  Value consume(LocalId id) {
    return frame_.shapeOf(id).isCopyable ? Value(frame_.valueOf(id)) : frame_.moveOut(id);
  }

  // Values.

  Value constant(const ir::Constant& constant, LocalId result) {
    Value value;
    appendConstant(machine_, constant, frame_.shapeOf(result), value);
    return value;
  }

  Value global(ir::GlobalId id) {
    AllocationId allocation = machine_.globals.lookup(id);
    if (!allocation) stop(Rule::Unset, "this uses a constant that has not been computed");
    return pointerValue({allocation});
  }

  Value computeOn(ir::Operation operation, ArrayRef<LocalId> operands) {
    const Shape& shape = frame_.shapeOf(operands.front());
    ArrayRef<Scalar> left = frame_.scalarsOf(operands.front());
    ArrayRef<Scalar> right = frame_.scalarsOf(operands.back());
    if (shape.kind == Kind::Number)
      return {compute(operation, types_[shape.type], left.front(), right.front())};
    if (shape.kind != Kind::Repeated) {
      auto address = [&](const Scalar& pointer) {
        return Scalar::number(addressOf(machine_, pointer.pointer()));
      };
      return {compute(operation, types_[ir::U64Type], address(left[0]), address(right[0]))};
    }
    Value lanes;
    // One count may shift every lane.
    for (auto [index, lane] : llvm::enumerate(left))
      lanes.push_back(
          compute(operation, types_[shape.element->type], lane, right[index % right.size()]));
    return lanes;
  }

  Value construct(uint32_t variant, ArrayRef<LocalId> operands, LocalId result) {
    const Shape& shape = frame_.shapeOf(result);
    Value value;
    if (shape.kind == Kind::Enum) value.push_back(Scalar::number(variant));
    for (LocalId operand : operands) value.append(consume(operand));
    if (shape.kind == Kind::Owner)
      value = pointerValue(allocateFilled(machine_, Allocation::Kind::Object,
                                          machine_.shapes.contentsOf(shape.type), 1, value));
    value.resize(shape.size, Scalar(Scalar::Kind::Padding));
    if (frame_.rules.openedFor.contains(result)) openings_.endUse(result, {}, value);
    return value;
  }

  Value callWith(ir::FunctionId callee, ArrayRef<LocalId> operands, LocalId result) {
    auto run = [&] {
      auto arguments = llvm::map_to_vector<3>(operands, [&](LocalId id) { return consume(id); });
      bool isPure = frame_.rules.pureCalls.contains(result);
      return call(machine_, callee, arguments, isPure ? Purity::Pure : Purity::AsDeclared);
    };
    if (!frame_.rules.openedFor.contains(result)) return run();
    machine_.freezer.openScope();
    openings_.beginUse(result, operands);
    Value value = run();
    machine_.freezer.closeScope();
    openings_.endUse(result, operands, value);
    return value;
  }

  // Places.

  Value read(const Address& address, LocalId result) {
    Value value = valueIn(readable(frame_, address));
    if (frame_.rules.openings.contains(result)) openings_.open(result, address);
    // What an object owns is in the object's region.
    if (address.shape->kind == Kind::Owner && !address.local) {
      Pointer reference = value.front().pointer();
      reference.readOnlyAtDepth = address.pointer.readOnlyAtDepth;
      value.front() = Scalar(reference);
    }
    return value;
  }

  Value move(LocalId id) {
    if (!frame_.shapeOf(id).isCopyable) frame_.checkWrite(id);
    return frame_.moveOut(id);
  }

  Value take(const Address& address) {
    Scalars part = writable(frame_, address);
    Value value = valueIn(part);
    llvm::fill(part, Scalar(Scalar::Kind::Hole));
    return value;
  }

  void release(LocalId id) {
    Value value = consume(id);
    if (frame_.shapeOf(id).kind != Kind::Owner) return;
    Pointer owner = value.front().pointer();
    const Allocation& cell = machine_.memory[owner.allocation];
    if (cell.kind == Allocation::Kind::Array && cell.isLive && cell.length > 0)
      trap("bounds", format("the pattern `[]` needs an empty array, and this one has length {0}",
                            cell.length));
    freeAllocation(machine_, owner);
  }

  Value refOf(const Address& address, LocalId result) {
    if (!address.local) return pointerValue(address.pointer);
    return pointerValue(frame_.addressOf(address.local, result).advanced(address.pointer.offset));
  }

  void assign(const Address& address, ArrayRef<Scalar> value) {
    if (address.local) {
      llvm::copy(value, writable(frame_, address).begin());
      return;
    }
    // Only its own name can refill a local that was moved from, and only `push` an array.
    if (!address.pointer.isRaw) requireValues(writable(frame_, address));
    store(machine_, address.pointer, value);
  }

  Value exchange(const Address& address, ArrayRef<Scalar> value) {
    Value old = valueIn(readable(frame_, address));
    assign(address, value);
    return old;
  }

  void dropLocal(LocalId id) {
    ArrayRef<Scalar> scalars = frame_.scalarsOf(id);
    if (!scalars.empty() && scalars.front().is(Scalar::Kind::Unset))
      stop(Rule::DoubleFree, "this drops a value that was already moved out or dropped",
           frame_.body.locals[id].location, "this is the value");
    drop(machine_, frame_.shapeOf(id), frame_.moveOut(id));
  }

  // Checks.

  void checkLive(LocalId id) {
    if (isStale(machine_, pointerOf(id), frame_.typeOf(id)))
      trap("stale", "this refers to something that no longer exists");
  }

  void checkIndexOf(LocalId index, int64_t length) {
    if (typeOf(index).isSigned()) return checkIndex(frame_.scalarOf(index).integer(), length);
    checkIndex(frame_.scalarOf(index).bits(), length);
  }

  // Arrays and views.

  Value view(LocalId source, LocalId result) {
    Pointer pointer = pointerOf(source);
    if (!typeOf(result).isSpan()) return pointerValue(pointer);
    TypeId type = frame_.typeOf(source);
    return pointerValue(pointer.withLength(types_[type].isRef()
                                               ? machine_.shapes.elementOf(type).count
                                               : lengthOf(machine_, pointer, type)));
  }

  Value stackAlloc(int64_t count, LocalId result) {
    checkSize(count);
    const Shape& element = machine_.shapes.elementOf(frame_.typeOf(result));
    Pointer start = allocate(machine_, Allocation::Kind::StackBuffer, element, count);
    fillWithZeros(element, machine_.memory[start.allocation].scalars);
    return pointerValue(start.withLength(count));
  }

  // Interfaces.

  TypeId structOf(LocalId interface) {
    return liveAllocation(machine_, pointerOf(interface)).element->type;
  }

  Value upcast(LocalId source, LocalId result) {
    const Shape& from = frame_.shapeOf(source);
    if (frame_.shapeOf(result).kind != Kind::Shared || from.kind == Kind::Shared)
      return consume(source);
    return pointerValue(
        allocateFilled(machine_, Allocation::Kind::Shared, from, 1, consume(source)));
  }

  Value downcast(LocalId source, LocalId result) {
    const Shape& from = frame_.shapeOf(source);
    const Shape& to = frame_.shapeOf(result);
    TypeId expected = types_.unborrowed(to.type);
    if (TypeId actual = structOf(source); actual != expected)
      stop(Rule::Type,
           format("this casts a `{0}` to `{1}`", types_.name(actual), types_.name(expected)));
    if (from.kind != Kind::Shared) return consume(source);
    Value value = load(machine_, pointerOf(source), to);
    retain(machine_, to, value);
    drop(machine_, from, consume(source));
    return value;
  }

  Frame& frame_;
  Machine& machine_;
  ir::Types& types_;
  Openings openings_;
  /// The block that runs next. It is absent once the function has returned.
  ir::BlockId next_{0};
  Value returned_;
};

} // namespace

Value runBody(Frame& frame) { return Executor(frame).run(); }

} // namespace glen::interpreter
