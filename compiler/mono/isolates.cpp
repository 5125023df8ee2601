// An isolate becomes a struct of the library, which holds its open state and then its contents. So
// later stages know nothing of isolates. Where `'T` has turned out to be `T`, nothing is left.
#include "mono/instantiator.h"

namespace glen::mono {
namespace {

using ir::Instruction;
using ir::LocalId;
using ir::Op;
using ir::TypeId;

enum class Part : uint8_t { State, Contents };

/// Writes the instructions that take the place of one.
class Expansion {
public:
  Expansion(Module& module, const Instruction& original, ir::Body& body,
            std::vector<Instruction>& out)
      : module_(module), arena_(module.program.arena), original_(original), body_(body), out_(out) {
  }

  LocalId addLocal(TypeId type) {
    module_.isHeld.grow(type) = 1;
    return body_.locals.add(
        {.type = type, .location = original_.location, .pureBlock = original_.pureBlock});
  }

  LocalId emit(Op op, LocalId result, ArrayRef<LocalId> operands, ir::Detail detail = {},
               ir::Place place = {}) {
    out_.push_back({.op = op,
                    .location = original_.location,
                    .result = result,
                    .pureBlock = original_.pureBlock,
                    .operands = arena_.copy(operands),
                    .place = place,
                    .detail = detail});
    return result;
  }

  LocalId access(Op op, LocalId result, ir::Place isolate, Part part) {
    SmallVector<ir::Projection, 4> projections(isolate.projections);
    projections.push_back({ir::Projection::Kind::Field, llvm::to_underlying(part)});
    return emit(op, result, {}, {}, {isolate.base, arena_.copy(ArrayRef(projections))});
  }

  LocalId call(ir::FunctionId instance, ArrayRef<LocalId> arguments) {
    return emit(Op::Call, addLocal(module_.functions[instance].signature.result.id), arguments,
                arena_.make(ir::Callee{.function = instance}));
  }

  /// Whether the original opens or closes with `.rw`.
  LocalId isWriting() {
    bool writes = original_.detail.permission() == ir::Permission::Writable;
    return emit(Op::Constant, addLocal(ir::BoolType), {},
                arena_.make(ir::Constant{.kind = ir::Constant::Kind::Integer, .integer = writes}));
  }

private:
  Module& module_;
  Arena& arena_;
  const Instruction& original_;
  ir::Body& body_;
  std::vector<Instruction>& out_;
};

} // namespace

void Instantiator::spellOutIsolateOp(const Instruction& instruction, ir::Body& body,
                                     std::vector<Instruction>& out) {
  const ir::IsolateSupport& library = program_.isolates;
  Expansion expansion(module_, instruction, body, out);
  auto instanceOf = [&](ir::FunctionId id) { return require({id, empty_}, instruction.location); };
  TypeId stateType = types_.nominals[library.openState].self;
  LocalId result = instruction.result;

  if (instruction.op == Op::Open) {
    bool isIsolate =
        types_.borrow(types_.typeOf(instruction.place, body)) != body.locals[result].type;
    if (isIsolate) {
      LocalId state = openStates_[result] = expansion.access(
          Op::Read, expansion.addLocal(types_.borrow(stateType)), instruction.place, Part::State);
      expansion.call(instanceOf(library.open), {state, expansion.isWriting()});
      expansion.access(Op::Read, result, instruction.place, Part::Contents);
    } else {
      expansion.emit(Op::Read, result, {}, {}, instruction.place);
    }
    return count(Op::Retain, result, instruction, body, out);
  }
  LocalId operand = instruction.operand();
  if (instruction.op == Op::Close) {
    if (LocalId state = openStates_.lookup(operand))
      expansion.call(instanceOf(library.close), {state, expansion.isWriting()});
  } else if (body.locals[operand].type == body.locals[result].type) {
    expansion.emit(Op::Retype, result, operand);
  } else if (instruction.op == Op::Isolate) {
    expansion.emit(Op::Construct, result,
                   {expansion.call(instanceOf(library.newState), {}), operand}, ir::Construction());
  } else {
    // The state's drop traps if the isolate is open.
    LocalId state =
        expansion.access(Op::Take, expansion.addLocal(stateType), {operand}, Part::State);
    expansion.access(Op::Take, result, {operand}, Part::Contents);
    expansion.emit(Op::Release, {}, operand);
    expansion.emit(Op::Drop, {}, state);
  }
}

} // namespace glen::mono
