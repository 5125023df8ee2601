#include "codegen/emitter.h"

#include "codegen/debug/debug_info.h"

namespace glen::codegen {

using ir::TypeId;

Emitter::Emitter(ModuleEmitter& module, llvm::Function& function)
    : module(module), types(module.types), function(function),
      builder(
          module.context, llvm::ConstantFolder(),
          llvm::IRBuilderCallbackInserter([this](llvm::Instruction* instruction) {
            bool mayWrite =
                llvm::isa<llvm::StoreInst, llvm::CallInst, llvm::FenceInst, llvm::AtomicRMWInst>(
                    instruction);
            if (openScopes && mayWrite)
              instruction->setMetadata(llvm::LLVMContext::MD_noalias, openScopes);
          })) {
  builder.SetInsertPoint(addBlock("entry"));
  if (module.debugInfo && !function.getSubprogram()) module.debugInfo->describeGenerated(function);
  if (llvm::DISubprogram* scope = function.getSubprogram())
    builder.SetCurrentDebugLocation(
        llvm::DILocation::get(module.context, scope->getLine(), 0, scope));
}

void Emitter::when(llvm::Value* condition, llvm::function_ref<void()> emitThen, bool isRare) {
  llvm::BasicBlock* then = addBlock("then");
  llvm::BasicBlock* after = addBlock("after");
  builder.CreateCondBr(condition, then, after,
                       isRare ? llvm::MDBuilder(module.context).createUnlikelyBranchWeights()
                              : nullptr);
  builder.SetInsertPoint(then);
  emitThen();
  if (!builder.GetInsertBlock()->getTerminator()) builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

void Emitter::countDown(llvm::Value* count, llvm::function_ref<void(llvm::Value*)> emitRound) {
  when(builder.CreateIsNotNull(count), [&] {
    llvm::BasicBlock* before = builder.GetInsertBlock();
    llvm::BasicBlock* round = addBlock("round");
    builder.CreateBr(round);
    builder.SetInsertPoint(round);
    llvm::PHINode* left = builder.CreatePHI(count->getType(), 2);
    llvm::Value* index = builder.CreateNUWSub(left, llvm::ConstantInt::get(count->getType(), 1));
    emitRound(builder.CreateZExt(index, builder.getInt64Ty()));
    left->addIncoming(count, before);
    left->addIncoming(index, builder.GetInsertBlock());
    llvm::BasicBlock* done = addBlock("done");
    builder.CreateCondBr(builder.CreateIsNotNull(index), round, done);
    builder.SetInsertPoint(done);
  });
}

void Emitter::trapUnless(llvm::Value* isFine, Runtime trap, llvm::Value* site,
                         llvm::function_ref<Value()> arguments) {
  if (isFine == builder.getTrue()) return;
  llvm::BasicBlock* failed = addBlock("trap");
  llvm::BasicBlock* passed = addBlock("checked");
  builder.CreateCondBr(isFine, passed, failed);
  builder.SetInsertPoint(failed);
  Value all = arguments ? arguments() : Value();
  all.push_back(site);
  callRuntime(trap, all);
  builder.CreateUnreachable();
  builder.SetInsertPoint(passed);
}

llvm::Value* Emitter::addStackBytes(uint64_t size, uint32_t alignment, const llvm::Twine& name) {
  auto* slot = new llvm::AllocaInst(module.bytes(size), 0, nullptr, llvm::Align(alignment), name);
  llvm::BasicBlock& entry = function.getEntryBlock();
  slot->insertInto(&entry,
                   lastStackSlot_ ? std::next(lastStackSlot_->getIterator()) : entry.begin());
  return lastStackSlot_ = slot;
}

Address Emitter::addStackSlot(TypeId type, const llvm::Twine& name) {
  const mono::Layout& layout = module.layouts.of(type);
  llvm::Value* slot = addStackBytes(layout.size, layout.alignment, name);
  // A slot of one scalar has its type, so that LLVM's simplest promotion applies.
  ArrayRef<Leaf> leaves = module.representations.of(type).leaves;
  if (leaves.size() == 1 && !leaves.front().isInEnum)
    llvm::cast<llvm::AllocaInst>(slot)->setAllocatedType(
        Representations::storedType(leaves.front().type));
  return {slot, type};
}

llvm::Value* Emitter::offsetBy(llvm::Value* pointer, uint64_t bytes) {
  return bytes == 0 ? pointer
                    : builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), pointer, bytes);
}

Address Emitter::fieldOf(Address whole, uint32_t index, uint32_t variant) {
  TypeId shape = module.layouts.shapeOf(whole.type);
  TypeId part = types.project(whole.type, {ir::Projection::Kind::Field, index, variant});
  uint64_t offset = 0;
  if (types.isObject(shape)) {
    offset = module.layouts.cellOf(shape).offsets.front()[index];
    whole.container = {shape, index};
  } else if (types.is(shape, ir::TypeKind::FixedArray)) {
    offset = index * module.layouts.of(part).size;
  } else {
    offset = module.layouts.of(shape).offsets[variant][index];
  }
  const ir::Nominal* nominal = types.nominalOf(shape);
  whole.isInEnum |= nominal && nominal->kind == ir::NominalKind::Enum;
  whole.isPacked |= nominal && nominal->isPacked;
  whole.pointer = offsetBy(whole.pointer, offset);
  whole.type = part;
  return whole;
}

llvm::Value* Emitter::elementAt(llvm::Value* first, TypeId element, llvm::Value* index,
                                bool isInBounds) {
  return builder.CreateGEP(module.bytes(module.layouts.of(element).size), first, index, "",
                           isInBounds ? llvm::GEPNoWrapFlags::inBounds()
                                      : llvm::GEPNoWrapFlags::none());
}

/// Cells are aligned to a word at most, so no access promises more.
llvm::Align Emitter::alignmentOf(const Address& address, llvm::Type* leaf) {
  uint64_t whole = address.isPacked ? 1 : std::min(module.layouts.of(address.type).alignment, 8U);
  return llvm::Align(leaf ? std::min(whole, module.module.getDataLayout()
                                                .getABITypeAlign(Representations::storedType(leaf))
                                                .value())
                          : whole);
}

void Emitter::describeAccess(llvm::Instruction* access, const Address& address, Leaf leaf) {
  if (!module.options.optimizes) return;
  leaf.isInEnum |= address.isInEnum;
  if (address.isTyped)
    access->setMetadata(llvm::LLVMContext::MD_tbaa, module.tags.of(leaf, address.container));
  else if (!llvm::isa<llvm::AllocaInst>(address.pointer->stripInBoundsOffsets()))
    access->setMetadata(llvm::LLVMContext::MD_tbaa, module.tags.ofAnyData());
  if (!llvm::isa<llvm::LoadInst>(access)) return;
  access->setMetadata(llvm::LLVMContext::MD_alias_scope, address.frozenIn);
  llvm::MDBuilder metadata(module.context);
  if (leaf.isLength)
    access->setMetadata(
        llvm::LLVMContext::MD_range,
        metadata.createRange(llvm::APInt(32, 0), llvm::APInt::getSignedMinValue(32)));
  if (leaf.type->isIntegerTy(1))
    access->setMetadata(llvm::LLVMContext::MD_range,
                        metadata.createRange(llvm::APInt(8, 0), llvm::APInt(8, 2)));
}

Value Emitter::peek(const Address& address) {
  const Representation& representation = module.representations.of(address.type);
  if (representation.isInMemory) return {address.pointer};
  Value value;
  for (const Leaf& leaf : representation.leaves) {
    llvm::LoadInst* loaded = builder.CreateAlignedLoad(
        Representations::storedType(leaf.type), offsetBy(address.pointer, leaf.offset),
        llvm::commonAlignment(alignmentOf(address, leaf.type), leaf.offset));
    describeAccess(loaded, address, leaf);
    value.push_back(builder.CreateTrunc(loaded, leaf.type, "", /*IsNUW=*/true));
  }
  return value;
}

Value Emitter::load(const Address& address) {
  if (!module.representations.of(address.type).isInMemory) return peek(address);
  Address copy = addStackSlot(address.type);
  builder.CreateMemCpy(copy.pointer, alignmentOf(copy, nullptr), address.pointer,
                       alignmentOf(address, nullptr), module.layouts.of(address.type).size);
  return {copy.pointer};
}

void Emitter::store(const Value& value, const Address& address) {
  const Representation& representation = module.representations.of(address.type);
  if (representation.isInMemory && value.front() != address.pointer) {
    builder.CreateMemCpy(address.pointer, alignmentOf(address, nullptr), value.front(),
                         alignmentOf({nullptr, address.type}, nullptr),
                         module.layouts.of(address.type).size);
  }
  for (auto [leaf, part] : llvm::zip(representation.leaves, value)) {
    describeAccess(builder.CreateAlignedStore(
                       builder.CreateZExt(part, Representations::storedType(leaf.type)),
                       offsetBy(address.pointer, leaf.offset),
                       llvm::commonAlignment(alignmentOf(address, leaf.type), leaf.offset)),
                   address, leaf);
  }
}

Address Emitter::spill(const Value& value, TypeId type) {
  if (module.representations.of(type).isInMemory) return {value.front(), type};
  Address slot = addStackSlot(type);
  store(value, slot);
  return slot;
}

llvm::Value* Emitter::tagOf(const Address& address) {
  const mono::Layout& layout = module.layouts.of(address.type);
  bool isStored = layout.tag == mono::Layout::Tag::Stored;
  Leaf leaf{0,
            isStored ? static_cast<llvm::Type*>(builder.getIntNTy(layout.tagBytes * 8))
                     : module.pointer,
            true};
  llvm::LoadInst* loaded =
      builder.CreateAlignedLoad(leaf.type, address.pointer, alignmentOf(address, leaf.type));
  describeAccess(loaded, address, leaf);
  llvm::Value* tag = loaded;
  if (!isStored)
    tag = layout.nullVariant == 0 ? builder.CreateIsNotNull(loaded) : builder.CreateIsNull(loaded);
  return builder.CreateZExt(tag, builder.getInt32Ty());
}

Value Emitter::takeParameter(llvm::Argument*& next, TypeId type) {
  const Representation& representation = module.representations.of(type);
  Value value(representation.isInMemory ? 1 : representation.leaves.size());
  for (llvm::Value*& leaf : value) leaf = next++;
  return value;
}

llvm::CallInst* Emitter::callOwn(llvm::Function* callee, ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* made = builder.CreateCall(callee, arguments);
  if (isOffHotPath)
    made->addFnAttr(llvm::Attribute::get(module.context, "function-inline-threshold", "10"));
  return made;
}

Value Emitter::call(ir::FunctionId id, ArrayRef<Value> arguments, llvm::Value* site,
                    llvm::MDNode* frozenIn) {
  const mono::Instance& callee = module.source.functions[id];
  if (callee.kind == ir::FunctionKind::Extern) return callExtern(callee, arguments);
  const Representation& result = module.representations.of(callee.signature.result.id);
  SmallVector<llvm::Value*, 8> flat;
  std::optional<Address> resultSlot;
  if (module.returnsInMemory(callee.signature.result.id)) {
    resultSlot = addStackSlot(callee.signature.result.id);
    flat.push_back(resultSlot->pointer);
  }
  for (const Value& argument : arguments) flat.append(argument);
  if (callee.usesCallerSite) flat.push_back(site);
  // What makes an object is inlined for the sake of the loops that use it, which learn its length.
  llvm::CallInst* returned = types.isObject(callee.signature.result.id)
                                 ? builder.CreateCall(module.functionOf(id), flat)
                                 : callOwn(module.functionOf(id), flat);
  if (frozenIn) {
    returned->setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
    returned->setMetadata(llvm::LLVMContext::MD_alias_scope, frozenIn);
  }
  if (resultSlot) return peek(*resultSlot);
  if (result.leaves.size() == 1) return {returned};
  return llvm::map_to_vector<3>(llvm::seq<unsigned>(result.leaves.size()), [&](unsigned index) {
    return builder.CreateExtractValue(returned, index);
  });
}

void Emitter::returnValue(const Value& value, TypeId type) {
  bool isInMemory = module.returnsInMemory(type);
  if (isInMemory) store(value, {function.getArg(0), type});
  if (isInMemory || value.empty())
    builder.CreateRetVoid();
  else if (value.size() == 1)
    builder.CreateRet(value.front());
  else
    builder.CreateAggregateRet(value.data(), value.size());
}

void Emitter::retain(const Value& value, TypeId type) {
  if (types.traits(type).holdsShared) callOwn(module.glueOf(Glue::Retain, type), value);
}

void Emitter::makeConstant(const Value& value, TypeId type) {
  if (!types.traits(type).holdsShared) return;
  Value arguments = value;
  arguments.push_back(builder.getInt32(0));
  callOwn(module.glueOf(Glue::MakeConstant, type), arguments);
}

void Emitter::drop(const Value& value, TypeId type, llvm::Value* site) {
  if (!types.needsDrop(type)) return;
  Value arguments = value;
  arguments.push_back(site);
  callOwn(module.glueOf(Glue::Drop, type), arguments);
}

} // namespace glen::codegen
