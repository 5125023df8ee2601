#include "lower/body.h"

#include "lower/arithmetic.h"
#include "lower/block_layout.h"
#include "lower/bounds.h"
#include "lower/builtins.h"
#include "lower/columns.h"
#include "lower/constants.h"
#include "lower/debug_scopes.h"
#include "lower/glue.h"
#include "lower/heap.h"
#include "lower/loans.h"
#include "lower/places.h"
#include "lower/scratch.h"
#include "lower/tail_calls.h"
#include "support/internal_error.h"

namespace glen::lower {
namespace {

using ir::LocalId;
using ir::Op;
using ir::TypeId;

SmallVector<Value> operandsOf(BodyEmitter& emitter, const ir::Instruction& instruction) {
  return llvm::map_to_vector(instruction.operands,
                             [&](LocalId id) { return emitter.locals.valueOf(id); });
}

Value construct(BodyEmitter& emitter, const ir::Instruction& instruction) {
  TypeId type = emitter.locals.typeOf(instruction.result);
  if (!emitter.context.layouts.hasCell(type))
    return assemble(emitter, type, instruction.detail.construction().variant,
                    operandsOf(emitter, instruction));
  Address whole = contentsOf(allocateObject(emitter, type), type);
  for (auto [index, operand] : llvm::enumerate(instruction.operands))
    store(emitter, emitter.locals.valueOf(operand), fieldOf(emitter, whole, index));
  return {referenceTo(emitter, whole.pointer, type)};
}

Value callFunction(BodyEmitter& emitter, const ir::Instruction& instruction) {
  ir::FunctionId id = instruction.detail.callee().function;
  const mono::Instance& callee = emitter.context.source.functions[id];
  if (callee.kind == ir::FunctionKind::Builtin) return callBuiltin(emitter, instruction);
  SmallVector<Value> arguments = operandsOf(emitter, instruction);
  ValueId site = callee.usesCallerSite ? emitter.site(instruction) : ValueId();
  return call(emitter, id, arguments, site, emitter.frozen.of(instruction));
}

/// Gives the old value if the instruction has a result.
Value assign(BodyEmitter& emitter, const ir::Instruction& instruction) {
  Address address = addressOf(emitter, instruction.place);
  Value old = instruction.result ? load(emitter, address) : Value();
  store(emitter, emitter.locals.valueOf(instruction.operand()), address);
  if (address.isInUnion) clearPadding(emitter, address);
  return old;
}

void release(BodyEmitter& emitter, const ir::Instruction& instruction) {
  LocalId owner = instruction.operand();
  TypeId type = emitter.locals.typeOf(owner);
  if (emitter.types.is(type, ir::TypeKind::Array)) {
    ValueId length = lengthOf(emitter, owner);
    trapUnless(emitter, emitter.compareToZero(Comparison::Equal, length), Runtime::TrapNotEmpty,
               emitter.site(instruction), [&] { return Value{length}; });
  }
  if (!emitter.context.layouts.hasCell(type)) return;
  unlessNoElements(emitter, emitter.locals.scalarOf(owner), type, [&] {
    freeCell(emitter, emitter.locals.cellBehind(owner), type, emitter.site(instruction));
  });
}

void checkLive(BodyEmitter& emitter, const ir::Instruction& instruction) {
  LocalId checked = instruction.operand();
  Value value = emitter.locals.valueOf(checked);
  TypeId type = emitter.locals.typeOf(checked);
  if (emitter.context.options.optimizes)
    trapIfStale(emitter, value, type, emitter.frozen.of(checked), emitter.site(instruction));
  else
    callCheck(emitter, value, type, emitter.site(instruction));
}

/// An object keeps its bits. An immutable struct goes into a counted cell, or is copied out of one.
Value cast(BodyEmitter& emitter, const ir::Instruction& instruction) {
  Value operand = emitter.locals.valueOf(instruction.operand());
  TypeId from = emitter.locals.typeOf(instruction.operand());
  TypeId to = emitter.locals.typeOf(instruction.result);
  if (emitter.types.is(to, ir::NominalKind::SharedInterface)) {
    ValueId cell = allocateBox(emitter, from);
    store(emitter, operand, boxedIn(emitter, cell, from));
    return {cell};
  }
  if (!emitter.types.is(from, ir::NominalKind::SharedInterface)) return operand;
  Value value = load(emitter, boxedIn(emitter, operand.front(), to));
  retain(emitter, value, to);
  drop(emitter, operand, from, emitter.site(instruction));
  return value;
}

ValueId isInstance(BodyEmitter& emitter, const ir::Instruction& instruction) {
  ValueId actual =
      loadHidden(emitter, emitter.locals.cellBehind(instruction.operand()), Hidden::TypeId);
  ValueId wanted = emitter.i32(emitter.context.typeIds.of(instruction.detail.type()));
  return emitter.compare(Comparison::Equal, actual, wanted);
}

/// Walks the blocks of a body, and hands each instruction to what lowers it.
class BodyWalker {
public:
  explicit BodyWalker(BodyEmitter& emitter)
      : emitter_(emitter), locals_(emitter.locals), blocks_(emitter.body.blocks.size()) {}

  void run() {
    if (emitter_.function.debug && emitter_.function.debug->line != 0) prepareForDebugger();
    takeParameters();
    const ir::Body& body = emitter_.body;
    BlockLayout layout(body);
    for (ir::BlockId id : body.blocks.ids())
      if (layout.startsBlock(id)) blocks_[id] = emitter_.addBlock("b", id.index);
    for (ir::BlockId id : body.blocks.ids())
      if (layout.isSkipped(id)) blocks_[id] = blocks_[layout.destinationOf(id)];

    // Beside all else that a long function does, a call that it makes once costs next to nothing.
    constexpr size_t LongFunction = 100;
    bool isLong = emitter_.context.options.optimizes && emitter_.function.sourceSize > LongFunction;
    for (ir::BlockId id : body.blocks.ids()) {
      if (layout.isSkipped(id)) continue;
      if (layout.startsBlock(id)) emitter_.begin(blocks_[id]);
      emitter_.isOffHotPath = isLong && !body.blocks[id].isInLoop;
      for (ArrayRef rest = body.blocks[id].instructions; !rest.empty();) {
        const ir::Instruction& instruction = rest.consume_front();
        if (debugScopes_) debugScopes_->enter(instruction);
        emitter_.frozen.enter(instruction.pureBlock);
        Value result = lower(instruction);
        if (callsItself(instruction) && isTailCall(body, instruction, rest)) returnAtOnce(result);
        if (instruction.result) locals_.define(instruction.result, result);
      }
    }
  }

private:
  bool callsItself(const ir::Instruction& instruction) const {
    return emitter_.context.options.optimizes && instruction.op == Op::Call &&
           &emitter_.context.source.functions[instruction.detail.callee().function] ==
               &emitter_.instance;
  }

  /// LLVM makes a loop of a tail call only if the return follows it. The rest is never reached.
  void returnAtOnce(const Value& result) {
    returnValue(emitter_, result, emitter_.instance.signature.result.id);
    emitter_.begin(emitter_.addBlock("returned"));
  }

  /// A debugger finds a variable through its slot.
  void prepareForDebugger() {
    debugScopes_.emplace(emitter_, emitter_.instance);
    for (LocalId id : emitter_.body.locals.ids())
      if (debugScopes_->nameOf(id)) locals_.keepInMemory(id);
  }

  void takeParameters() {
    const ir::Signature& signature = emitter_.instance.signature;
    Arguments arguments(emitter_, signature.result.id);
    for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
      locals_.define(LocalId(index), arguments.take(parameter.type.id));
      show(LocalId(index));
    }
  }

  void show(LocalId id) {
    if (debugScopes_) debugScopes_->declare(id, locals_.slotOf(id));
  }

  /// Gives the instruction's result, if it has one.
  Value lower(const ir::Instruction& instruction) {
    auto operand = [&] { return locals_.valueOf(instruction.operand()); };
    auto operandType = [&] { return locals_.typeOf(instruction.operand()); };
    auto resultType = [&] { return locals_.typeOf(instruction.result); };
    auto site = [&] { return emitter_.site(instruction); };
    switch (instruction.op) {
      case Op::Constant: return constantOf(emitter_, instruction.detail.constant(), resultType());
      case Op::Global:
        return RefValue{emitter_.addressOf(globalOf(emitter_.context, instruction.detail.global())),
                        eternalGuard(emitter_)}
            .leaves();
      case Op::Compute: return {compute(emitter_, instruction)};
      case Op::Convert: return {convert(emitter_, operand().front(), operandType(), resultType())};
      case Op::Construct: return construct(emitter_, instruction);
      case Op::Call: return callFunction(emitter_, instruction);

      case Op::Read: return borrow(emitter_, instruction.place);
      case Op::Move:
      case Op::Take: return read(emitter_, instruction.place);
      case Op::Release: release(emitter_, instruction); return {};
      case Op::RefOf: return viewOf(emitter_, addressOf(emitter_, instruction.place)).leaves();
      case Op::Init:
        locals_.initialize(instruction.place.base, instruction.operand());
        show(instruction.place.base);
        return {};
      case Op::Assign:
      case Op::Exchange: return assign(emitter_, instruction);
      case Op::Drop: drop(emitter_, operand(), operandType(), site()); return {};
      case Op::Retain: retain(emitter_, operand(), operandType()); return {};
      case Op::Tag: return {tagOf(emitter_, addressOf(emitter_, instruction.place))};

      case Op::CheckLive: checkLive(emitter_, instruction); return {};
      case Op::CheckIndex:
        checkIndex(emitter_, operand().front(), operandType(),
                   locals_.scalarOf(instruction.operands[1]), site());
        return {};

      case Op::CheckUnlent:
        trapIfLent(emitter_, locals_.cellBehind(instruction.operand()), site());
        return {};

      case Op::Length: return {lengthOf(emitter_, instruction.operand())};
      case Op::View:
        return emitter_.types[resultType()].isSpan()
                   ? spanOf(emitter_, instruction.operand()).leaves()
                   : operand();
      case Op::StackAlloc: {
        Scratch scratch = allocateScratch(emitter_, emitter_.types[resultType()].element(),
                                          operand().front(), site());
        scratches_[instruction.result] = scratch;
        return scratch.span.leaves();
      }
      case Op::StackFree:
        freeScratch(emitter_, scratches_.lookup(instruction.operand()));
        return {};

      case Op::Upcast:
      case Op::Downcast: return cast(emitter_, instruction);
      case Op::IsInstance: return {isInstance(emitter_, instruction)};
      case Op::Retype: return operand();

      case Op::Jump:
        if (BlockId target = blocks_[instruction.targets[0]]) emitter_.jump(target);
        return {};
      case Op::Branch:
        emitter_.branch(operand().front(), blocks_[instruction.targets[0]],
                        blocks_[instruction.targets[1]]);
        return {};
      case Op::Return: returnValue(emitter_, operand(), operandType()); return {};
      case Op::Unreachable: emitter_.unreachable(); return {};

      case Op::SizeValue:
      case Op::End:
      case Op::Isolate:
      case Op::Open:
      case Op::Close: break;
    }
    llvm_unreachable("earlier stages remove these operations");
  }

  BodyEmitter& emitter_;
  Locals& locals_;
  /// Absent for a block that goes on where the one before it left off.
  IdVector<ir::BlockId, BlockId> blocks_;
  DenseMap<LocalId, Scratch> scratches_;
  std::optional<DebugScopes> debugScopes_;
};

} // namespace

void defineBody(Context& context, const mono::Instance& instance, FunctionId id) {
  WorkingOn working(instance.location);
  BodyEmitter emitter(context, instance, id);
  BodyWalker(emitter).run();
}

} // namespace glen::lower
