// Copies a generic body with its types filled in. What a concrete type does not need is left out,
// and the counting of shared values becomes explicit.
#include "mono/instantiator.h"
#include "support/internal_error.h"
#include "support/limits.h"

namespace glen::mono {

using ir::Builtin;
using ir::Instruction;
using ir::LocalId;
using ir::Op;

bool storesItsValue(Builtin builtin) {
  return llvm::is_contained(
      {Builtin::Push, Builtin::PushUnchecked, Builtin::InitAt, Builtin::Forget}, builtin);
}

void Instantiator::instantiateBody(ir::FunctionId id) {
  Target target = requests_[id].target;
  WorkingOn working(module_.functions[id].location);
  ir::Function& function = program_.functions[target.function];
  // A function with no other instance gives its body up. Witnesses look into an adapter's.
  bool isOnlyInstance = function.generics->empty() && function.kind != ir::FunctionKind::Adapter;
  ir::Body body = isOnlyInstance ? std::exchange(*function.body, {}) : *function.body;
  const ir::Body& generic = isOnlyInstance ? body : *function.body;
  for (ir::Local& local : body.locals) {
    if (!isOnlyInstance) {
      bool wasBorrow = types_.is(local.type, ir::TypeKind::Borrow);
      ir::TypeId lent =
          types_.substitute(types_.unborrowed(local.type), target.environment->substitution());
      local.type = types_.substitute(local.type, target.environment->substitution());
      // A borrow of what can be copied is that copy, which may point into any region.
      if (wasBorrow && local.type == lent) local.frozenAtDepth = ir::Local::NeverFrozen;
    }
    if (!std::exchange(module_.isHeld.grow(local.type), 1)) checkType(local.type, local.location);
  }
  if (!isOnlyInstance) settleTypeTests(body, *target.environment);
  std::vector<Instruction>& instructions = newBlock_;
  openStates_.clear();
  // The body drops its parameters, so it needs its own copies of those that are lent.
  for (size_t index : llvm::seq(module_.functions[id].signature.parameters.size()))
    if (types_.isCopyable(body.locals[LocalId(index)].type))
      count(Op::Retain, LocalId(index), body.blocks.begin()->instructions.front(), body,
            instructions);
  for (ir::Block& block : body.blocks) {
    for (Instruction& instruction : block.instructions)
      instantiate(instruction, generic, body, *target.environment, instructions);
    block.instructions = instructions;
    instructions.clear();
  }
  if (!program_.isLibrary(function)) notePunnedTypes(module_, module_.functions[id], body);
  module_.functions[id].body = std::move(body);
}

/// Decides each branch on `isTrivial`, so that what only the other arm calls needs no instance.
void Instantiator::settleTypeTests(ir::Body& body, const Environment& environment) {
  bool hasSettled = false;
  for (ir::Block& block : body.blocks) {
    Instruction& branch = block.instructions.back();
    if (branch.op != Op::Branch || block.instructions.size() < 2) continue;
    const Instruction& test = *std::prev(block.instructions.end(), 2);
    if (test.op != Op::Call || test.result != branch.operand()) continue;
    const ir::Callee& callee = test.detail.callee();
    if (!callee.function || program_.functions[callee.function].builtin != Builtin::IsTrivial)
      continue;
    ir::TypeId tested = types_.substitute(callee.typeArguments.front(), environment.substitution());
    branch = {.op = Op::Jump,
              .location = branch.location,
              .pureBlock = branch.pureBlock,
              .targets = {branch.targets[types_.needsDrop(tested) ? 1 : 0], {}}};
    hasSettled = true;
  }
  if (hasSettled) ir::removeUnreachableBlocks(body);
}

/// A place in the library's code, or else the user's call that led to it.
Location Instantiator::blameUser(Location location) const {
  Location usersCall = current_ ? module_.functions[current_].usersCall : Location();
  return usersCall ? usersCall : location;
}

/// What only a concrete type can be seen to break.
void Instantiator::checkType(ir::TypeId type, Location location) {
  if (!types_.mentions(type, [&](ir::TypeId inner) { return types_.isBadVector(inner); })) return;
  if (!std::exchange(hasFailed_, true) && !types_.isFull())
    diagnostics_.error(ErrorKind::TypeTypeArguments, blameUser(location), ir::Types::VectorRule);
}

/// Adds a `Retain` or a `Drop` of a copyable value, if it holds anything that is counted.
void Instantiator::count(Op op, LocalId value, const Instruction& at, const ir::Body& body,
                         std::vector<Instruction>& out) {
  if (types_.traits(body.locals[value].type).holdsShared)
    out.push_back({.op = op,
                   .location = at.location,
                   .pureBlock = at.pureBlock,
                   .operands = program_.arena.copy(ArrayRef(value))});
}

void Instantiator::instantiate(Instruction& instruction, const ir::Body& generic, ir::Body& body,
                               const Environment& environment, std::vector<Instruction>& out) {
  auto substituted = [&] {
    return types_.substitute(instruction.detail.type(), environment.substitution());
  };
  ir::TypeId operand =
      instruction.operands.empty() ? ir::TypeId() : body.locals[instruction.operand()].type;
  ir::TypeId result = instruction.result ? body.locals[instruction.result].type : ir::TypeId();
  switch (instruction.op) {
    case Op::Call: return instantiateCall(instruction, generic, body, environment, out);
    case Op::Retype:
      if (operand == result || types_[operand].nominal() != types_.erasedIsolate) break;
      [[fallthrough]];
    case Op::Isolate:
    case Op::Open:
    case Op::Close: return spellOutIsolateOp(instruction, body, out);
    case Op::Drop:
      if (!types_.needsDrop(operand)) return;
      break;
    case Op::CheckLive:
      if (!types_.canBeStale(operand)) return;
      break;
    case Op::Global: requireGlobal(instruction.detail.global()); break;
    case Op::IsInstance: instruction.detail = substituted(); break;
    case Op::SizeValue:
      instruction.op = Op::Constant;
      instruction.detail = program_.arena.make(ir::Constant{
          .kind = ir::Constant::Kind::Integer, .integer = types_[substituted()].payload});
      break;
    case Op::Construct: {
      auto [variant, constructor] = instruction.detail.construction();
      if (constructor) noteConstruction(result, *constructor, environment, instruction.location);
      instruction.detail = ir::Construction{variant};
      break;
    }
    case Op::Upcast: {
      auto targetOf = [&](ir::TypeId type) {
        return types_.is(type, ir::TypeKind::Weak) ? types_[type].element()
                                                   : types_.unborrowed(type);
      };
      module_.implementers[targetOf(result)].insert(targetOf(operand));
      if (types_.traits(operand).isPlain) notePlainInstance(operand, instruction.location);
      break;
    }
    case Op::Constant:
    case Op::Compute:
    case Op::Convert:
    case Op::Read:
    case Op::Move:
    case Op::Take:
    case Op::Release:
    case Op::RefOf:
    case Op::Init:
    case Op::Assign:
    case Op::Exchange:
    case Op::End:
    case Op::Retain:
    case Op::Tag:
    case Op::CheckIndex:
    case Op::Length:
    case Op::View:
    case Op::StackAlloc:
    case Op::StackFree:
    case Op::Downcast:
    case Op::CheckUnlent:
    case Op::Jump:
    case Op::Branch:
    case Op::Return:
    case Op::Unreachable: break;
  }
  out.push_back(instruction);
  if (instruction.op == Op::Read) count(Op::Retain, instruction.result, instruction, body, out);
}

void Instantiator::instantiateCall(Instruction call, const ir::Body& generic, const ir::Body& body,
                                   const Environment& environment, std::vector<Instruction>& out) {
  ir::FunctionId callee =
      require(skipAdapters(targetOf(call.detail.callee(), environment)), call.location);
  call.detail = program_.arena.make(ir::Callee{.function = callee});
  // Generic code gives up what it cannot copy, even where the type turns out to be one that is
  // lent.
  bool takesOver = storesItsValue(module_.functions[callee].builtin);
  for (LocalId operand : call.operands)
    if (takesOver && types_.isCopyable(generic.locals[operand].type))
      count(Op::Retain, operand, call, body, out);
  out.push_back(call);
  for (LocalId operand : call.operands)
    if (!takesOver && !types_.isCopyable(generic.locals[operand].type) &&
        types_.isCopyable(body.locals[operand].type))
      count(Op::Drop, operand, call, body, out);
}

} // namespace glen::mono
