#include "codegen/function_emitter.h"

#include "codegen/block_layout.h"
#include "runtime/abi.h"
#include "support/internal_error.h"

namespace glen::codegen {

using ir::LocalId;
using ir::Op;
using ir::TypeId;

void defineFunction(ModuleEmitter& module, const mono::Instance& instance,
                    llvm::Function& function) {
  WorkingOn working(instance.location);
  if (module.debugInfo) module.debugInfo->describe(instance, function);
  if (instance.kind == ir::FunctionKind::Virtual) return defineDispatch(module, instance, function);
  FunctionEmitter(module, instance, function).run();
}

void FunctionEmitter::run() {
  const ir::Body& body = *instance_.body;
  if (function.getSubprogram()) debugScopes_.emplace(*module.debugInfo, instance_, builder);
  classifyLocals();
  takeParameters();
  // Beside all else that a long function does, a call that it makes once costs next to nothing.
  constexpr size_t LongFunction = 100;
  bool isLong = module.options.optimizes && sizeOf(instance_) > LongFunction;
  BlockLayout layout(body);
  blocks_ = IdVector<ir::BlockId, llvm::BasicBlock*>(body.blocks.size(), nullptr);
  for (ir::BlockId id : body.blocks.ids())
    if (layout.startsBlock(id))
      blocks_[id] = llvm::BasicBlock::Create(module.context, "b" + llvm::Twine(id.index));
  for (ir::BlockId id : body.blocks.ids())
    if (layout.isSkipped(id)) blocks_[id] = blocks_[layout.destinationOf(id)];
  for (ir::BlockId id : body.blocks.ids()) {
    if (layout.isSkipped(id)) continue;
    if (layout.startsBlock(id)) {
      blocks_[id]->insertInto(&function);
      builder.SetInsertPoint(blocks_[id]);
    }
    isOffHotPath = isLong && !body.blocks[id].isInLoop;
    emitAll(body.blocks[id].instructions);
  }
}

void FunctionEmitter::emitAll(ArrayRef<ir::Instruction> instructions) {
  // LLVM's quick register allocator takes quadratic time on a block.
  constexpr size_t LongestBlock = 200;
  for (auto [position, instruction] : llvm::enumerate(instructions)) {
    if ((position + 1) % LongestBlock == 0) {
      llvm::BasicBlock* rest = addBlock("rest");
      builder.CreateBr(rest);
      builder.SetInsertPoint(rest);
    }
    emit(instruction);
  }
}

/// A local that is written once, and never needs an address, is just its LLVM values.
void FunctionEmitter::classifyLocals() {
  const ir::Body& body = *instance_.body;
  locals_ = IdVector<LocalId, LocalState>(body.locals.size());
  for (ir::BlockId block : body.blocks.ids()) {
    for (const ir::Instruction& instruction : body.blocks[block].instructions) {
      LocalId defined = instruction.op == Op::Init ? instruction.place.base : instruction.result;
      if (defined) locals_[defined].definedIn = block;
      ir::forEachUse(instruction, [&](LocalId id) {
        locals_[id].uses += id == defined ? 0 : 1;
        locals_[id].isUsedInOtherBlock |= locals_[id].definedIn != block;
      });
      if (instruction.op == Op::Call || instruction.op == Op::Construct)
        locals_[instruction.result].hasOwnMemory = true;
      if (!instruction.place.base || types.isIndirect(instruction.place, body)) continue;
      LocalState& local = locals_[instruction.place.base];
      bool isStore = instruction.op == Op::Assign || instruction.op == Op::Exchange;
      local.isModified |= isStore || (instruction.op == Op::RefOf &&
                                      types.is(typeOf(instruction.result), ir::TypeKind::Ref));
      local.needsAddress |= local.isModified || !instruction.place.isLocal() ||
                            instruction.op == Op::RefOf || instruction.op == Op::Tag;
      if (instruction.op == Op::Init) local.needsAddress |= ++local.writes > 1;
    }
  }
  // A debugger finds a variable through its slot.
  if (debugScopes_)
    for (LocalId id : body.locals.ids())
      locals_[id].needsAddress |= !debugScopes_->nameOf(id).empty();
  hasFrozenLocals_ =
      module.options.optimizes && llvm::any_of(body.locals, [](const ir::Local& local) {
        return local.frozenAtDepth != ir::Local::NeverFrozen;
      });
}

void FunctionEmitter::takeParameters() {
  llvm::Argument* next =
      function.arg_begin() + (module.returnsInMemory(instance_.signature.result.id) ? 1 : 0);
  for (auto [index, parameter] : llvm::enumerate(instance_.signature.parameters)) {
    Value value = takeParameter(next, parameter.type.id);
    for (llvm::Value* leaf : value) leaf->setName(spelling(parameter.name));
    define(LocalId(index), value);
    if (debugScopes_) debugScopes_->declare(LocalId(index), locals_[LocalId(index)].slot);
  }
  if (instance_.usesCallerSite) next->setName("site");
}

Value FunctionEmitter::valueOf(LocalId id) {
  return locals_[id].slot ? peek({locals_[id].slot, typeOf(id)}) : locals_[id].value;
}

/// A large value that is never changed stays where it is, since its source is not changed either.
void FunctionEmitter::define(LocalId id, const Value& value) {
  LocalState& local = locals_[id];
  bool staysInPlace =
      module.representations.of(typeOf(id)).isInMemory && !local.isModified && local.writes == 0;
  if (staysInPlace) {
    local.slot = value.front();
  } else if (local.needsAddress || module.representations.of(typeOf(id)).isInMemory) {
    if (!local.slot)
      local.slot = addStackSlot(typeOf(id), spelling(instance_.body->locals[id].name)).pointer;
    store(value, {local.slot, typeOf(id)});
  } else {
    local.value = value;
  }
}

/// A large value that was made only to be this local's first stays in the memory it was made in.
/// One use in another block may run many times, as in a loop, so it must not change that memory.
void FunctionEmitter::emitInit(LocalId id, LocalId initial) {
  const LocalState& source = locals_[initial];
  bool takesOver = source.hasOwnMemory && !source.isUsedInOtherBlock;
  bool adopts = source.slot && module.representations.of(typeOf(id)).isInMemory &&
                source.uses == 1 && locals_[id].writes == 1 &&
                (takesOver || !locals_[id].isModified);
  if (!adopts) return define(id, valueOf(initial));
  locals_[id].slot = source.slot;
  locals_[id].hasOwnMemory = takesOver;
}

llvm::Value* FunctionEmitter::siteOf(const ir::Instruction& instruction) {
  if (instance_.usesCallerSite) return function.getArg(function.arg_size() - 1);
  return module.siteOf(instruction.location);
}

void FunctionEmitter::emit(const ir::Instruction& instruction) {
  if (debugScopes_) debugScopes_->enter(instruction);
  if (hasFrozenLocals_) enterScopes(instruction.pureBlock);
  LocalId operand = instruction.operands.empty() ? LocalId() : instruction.operands.front();
  switch (instruction.op) {
    case Op::Init:
      emitInit(instruction.place.base, operand);
      if (debugScopes_)
        debugScopes_->declare(instruction.place.base, locals_[instruction.place.base].slot);
      return;
    case Op::Assign: emitStore(instruction); return;
    case Op::Release: return emitRelease(instruction);
    case Op::Drop: return drop(valueOf(operand), typeOf(operand), siteOf(instruction));
    case Op::Retain: return retain(valueOf(operand), typeOf(operand));
    case Op::CheckLive: return checkLive(operand, siteOf(instruction));
    case Op::CheckIndex:
      return checkIndex(operand, scalarOf(instruction.operands[1]), siteOf(instruction));
    case Op::StackFree: return emitStackFree(operand);
    case Op::Jump:
      if (llvm::BasicBlock* target = blocks_[instruction.targets[0]]) builder.CreateBr(target);
      return;
    case Op::Branch:
      builder.CreateCondBr(scalarOf(operand), blocks_[instruction.targets[0]],
                           blocks_[instruction.targets[1]]);
      return;
    case Op::Return: return returnValue(valueOf(operand), typeOf(operand));
    case Op::Unreachable: builder.CreateUnreachable(); return;
    default: return define(instruction.result, compute(instruction));
  }
}

Value FunctionEmitter::compute(const ir::Instruction& instruction) {
  LocalId operand = instruction.operands.empty() ? LocalId() : instruction.operands.front();
  TypeId type = typeOf(instruction.result);
  switch (instruction.op) {
    case Op::Constant: return module.constant(*instruction.constant, type);
    case Op::Global:
      return {module.globalOf(ir::GlobalId(instruction.index)), module.eternalGuard()};
    case Op::Compute: return {emitCompute(instruction)};
    case Op::Convert: return {convert(scalarOf(operand), typeOf(operand), type)};
    case Op::Construct: return emitConstruct(instruction);
    case Op::Call: {
      const mono::Instance& callee = module.source.functions[instruction.callee->function];
      if (callee.kind == ir::FunctionKind::Builtin) return emitBuiltin(instruction, callee);
      auto arguments =
          llvm::map_to_vector(instruction.operands, [&](LocalId id) { return valueOf(id); });
      return call(instruction.callee->function, arguments,
                  callee.usesCallerSite ? siteOf(instruction) : nullptr,
                  frozenScopesOf(instruction));
    }
    case Op::Read:
    case Op::Move:
    case Op::Take: return read(instruction.place);
    case Op::RefOf: {
      Address address = addressOf(instruction.place);
      return {address.pointer, address.guard ? address.guard : module.eternalGuard()};
    }
    case Op::Exchange: return emitStore(instruction);
    case Op::Tag: return {tagOf(addressOf(instruction.place))};
    case Op::Length: return {lengthOf(operand)};
    case Op::View:
      return types[type].isSpan()
                 ? spanOf(valueOf(operand), typeOf(operand), frozenScopesOf(operand))
                 : valueOf(operand);
    case Op::StackAlloc: return emitStackAlloc(instruction);
    case Op::Upcast:
    case Op::Downcast: return emitCast(instruction);
    case Op::IsInstance:
      return {builder.CreateICmpEQ(loadHidden(cellOf(scalarOf(operand)), Hidden::TypeId),
                                   typeIdOf(TypeId(instruction.index)))};
    case Op::Retype: return valueOf(operand);
    default: llvm_unreachable("earlier stages remove every other operation");
  }
}

Value FunctionEmitter::emitConstruct(const ir::Instruction& instruction) {
  TypeId type = typeOf(instruction.result);
  const mono::Layout& layout = module.layouts.of(type);
  const Representation& representation = module.representations.of(type);
  if (!types.isObject(type) && !representation.isInMemory &&
      layout.tag == mono::Layout::Tag::None) {
    Value leaves;
    for (LocalId operand : instruction.operands) leaves.append(valueOf(operand));
    return leaves;
  }
  Address whole =
      types.isObject(type) ? contentsOf(allocateObject(type), type) : addStackSlot(type);
  if (layout.tag != mono::Layout::Tag::None && !representation.isInMemory)
    store(llvm::map_to_vector<3>(representation.leaves,
                                 [](const Leaf& leaf) -> llvm::Value* {
                                   return llvm::Constant::getNullValue(leaf.type);
                                 }),
          whole);
  if (layout.tag == mono::Layout::Tag::Stored)
    builder.CreateStore(builder.getIntN(layout.tagBytes * 8, instruction.index), whole.pointer);
  for (auto [index, operand] : llvm::enumerate(instruction.operands))
    store(valueOf(operand), fieldOf(whole, index, instruction.index));
  return types.isObject(type) ? Value{referenceTo(whole.pointer)} : peek(whole);
}

void FunctionEmitter::emitRelease(const ir::Instruction& instruction) {
  LocalId owner = instruction.operands.front();
  if (types.is(typeOf(owner), ir::TypeKind::Array)) {
    llvm::Value* length = lengthOf(owner);
    trapUnless(builder.CreateIsNull(length), Runtime::TrapNotEmpty, siteOf(instruction),
               [&] { return Value{length}; });
  }
  if (types.isObject(typeOf(owner)))
    freeCell(cellOf(scalarOf(owner)), typeOf(owner), siteOf(instruction));
}

/// An object keeps its bits. An immutable struct goes into a counted cell, or is copied out of one.
Value FunctionEmitter::emitCast(const ir::Instruction& instruction) {
  LocalId operand = instruction.operands.front();
  TypeId from = typeOf(operand);
  TypeId to = typeOf(instruction.result);
  if (types.is(to, ir::NominalKind::SharedInterface)) {
    llvm::Value* cell =
        callRuntime(Runtime::Allocate,
                    builder.getInt64(sizeof(abi::ArrayHeader) + module.layouts.of(from).size));
    storeHidden(cell, Hidden::TypeId, typeIdOf(from));
    storeHidden(cell, Hidden::Count, builder.getInt32(1));
    store(valueOf(operand), boxedIn(cell, from));
    return {cell};
  }
  if (!types.is(from, ir::NominalKind::SharedInterface)) return valueOf(operand);
  Value value = load(boxedIn(scalarOf(operand), to));
  retain(value, to);
  drop(valueOf(operand), from, siteOf(instruction));
  return value;
}

Value FunctionEmitter::emitStackAlloc(const ir::Instruction& instruction) {
  constexpr uint64_t MostStackBytes = 16 << 10;
  constexpr llvm::Align Alignment = llvm::Align::Constant<16>();
  llvm::Value* count = scalarOf(instruction.operands.front());
  checkSize(count, siteOf(instruction));
  llvm::Value* size = builder.CreateMul(
      widenIndex(count),
      builder.getInt64(module.layouts.of(types[typeOf(instruction.result)].element()).size));
  llvm::Value* isLarge = builder.CreateICmpUGT(size, builder.getInt64(MostStackBytes));
  if (isLarge == builder.getFalse()) {
    llvm::Value* memory =
        addStackBytes(llvm::cast<llvm::ConstantInt>(size)->getZExtValue(), Alignment.value());
    builder.CreateMemSet(memory, builder.getInt8(0), size, Alignment);
    return {memory, module.eternalGuard(), count};
  }
  stackMemory_[instruction.result] = {builder.CreateStackSave(), isLarge};
  llvm::Value* stackSize = builder.CreateSelect(isLarge, builder.getInt64(0), size);
  llvm::AllocaInst* onStack = builder.CreateAlloca(builder.getInt8Ty(), stackSize);
  onStack->setAlignment(Alignment);
  builder.CreateMemSet(onStack, builder.getInt8(0), stackSize, Alignment);
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::CallInst* onHeap = nullptr;
  when(isLarge, [&] { onHeap = callRuntime(Runtime::AllocateScratch, size); }, /*isRare=*/true);
  llvm::PHINode* memory = builder.CreatePHI(module.pointer, 2);
  memory->addIncoming(onStack, before);
  memory->addIncoming(onHeap, onHeap->getParent());
  return {memory, module.eternalGuard(), count};
}

void FunctionEmitter::emitStackFree(LocalId span) {
  StackMemory memory = stackMemory_.lookup(span);
  if (!memory.savedStack) return;
  when(memory.onHeap, [&] { callRuntime(Runtime::FreeScratch, scalarOf(span)); }, /*isRare=*/true);
  builder.CreateStackRestore(memory.savedStack);
}

} // namespace glen::codegen
