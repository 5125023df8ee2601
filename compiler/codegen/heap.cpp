// Generated code's side of the heap that runtime/abi.h describes.
#include "codegen/emitter.h"
#include "codegen/free_lists.h"
#include "runtime/abi.h"

namespace glen::codegen {
namespace {

size_t offsetOf(Hidden field) {
  switch (field) {
    case Hidden::TypeId:
    case Hidden::Length: return offsetof(abi::Header, typeIdOrLength);
    case Hidden::Capacity: return offsetof(abi::ArrayHeader, capacity);
    case Hidden::Count: return offsetof(abi::ArrayHeader, elementSizeOrCount);
    default: return offsetof(abi::Header, generation);
  }
}

bool hasFreeList(ModuleEmitter& module, ir::TypeId type) {
  return module.options.optimizes && module.types.is(type, ir::NominalKind::Object) &&
         module.layouts.cellOf(type).size <= abi::LargestInlineCell;
}

/// The call will be inlined in the end, which the inliner must reckon with.
llvm::Value* callHeapFunction(llvm::IRBuilderBase& builder, llvm::Function* function,
                              ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* call = builder.CreateCall(function, arguments);
  call->addFnAttr(llvm::Attribute::get(builder.getContext(), "call-inline-cost", "60"));
  return call;
}

} // namespace

/// A mask keeps the pointer's provenance, which a round trip through an integer would lose.
/// But only the round trip stays on the quick path of LLVM's unoptimized code generator.
llvm::Value* Emitter::cellOf(llvm::Value* reference) {
  if (module.options.optimizes)
    return builder.CreateIntrinsic(module.pointer, llvm::Intrinsic::ptrmask,
                                   {reference, builder.getInt64(abi::AddressMask)});
  llvm::Value* bits = builder.CreatePtrToInt(reference, builder.getInt64Ty());
  return builder.CreateIntToPtr(builder.CreateAnd(bits, abi::AddressMask), module.pointer);
}

llvm::Value* Emitter::referenceTo(llvm::Value* cell) {
  llvm::Value* generation =
      builder.CreateZExt(loadHidden(cell, Hidden::Generation), builder.getInt64Ty());
  return builder.CreatePtrAdd(cell, builder.CreateShl(generation, abi::GenerationShift));
}

llvm::Value* Emitter::loadHidden(llvm::Value* cell, Hidden field, llvm::MDNode* frozenIn) {
  llvm::Type* type = field == Hidden::Generation ? builder.getInt16Ty() : builder.getInt32Ty();
  llvm::LoadInst* loaded = builder.CreateLoad(type, offsetBy(cell, offsetOf(field)));
  if (!module.options.optimizes) return loaded;
  loaded->setMetadata(llvm::LLVMContext::MD_tbaa, module.tags.of(field));
  loaded->setMetadata(llvm::LLVMContext::MD_alias_scope, frozenIn);
  if (field == Hidden::Length || field == Hidden::Capacity)
    loaded->setMetadata(llvm::LLVMContext::MD_range,
                        llvm::MDBuilder(module.context)
                            .createRange(llvm::APInt(32, 0), llvm::APInt::getSignedMinValue(32)));
  return loaded;
}

void Emitter::storeHidden(llvm::Value* cell, Hidden field, llvm::Value* value) {
  llvm::StoreInst* stored = builder.CreateStore(value, offsetBy(cell, offsetOf(field)));
  if (module.options.optimizes)
    stored->setMetadata(llvm::LLVMContext::MD_tbaa, module.tags.of(field));
}

llvm::Value* Emitter::elementsOf(llvm::Value* cell) {
  return offsetBy(cell, sizeof(abi::ArrayHeader));
}

Address Emitter::contentsOf(llvm::Value* cell, ir::TypeId type) {
  return {.pointer = cell, .type = type, .isTyped = true};
}

Address Emitter::boxedIn(llvm::Value* cell, ir::TypeId type) { return {elementsOf(cell), type}; }

llvm::ConstantInt* Emitter::typeIdOf(ir::TypeId type) {
  auto& constructed = module.source.constructed;
  return builder.getInt32(abi::FirstTypeId + (constructed.find(type) - constructed.begin()));
}

llvm::Value* Emitter::threadField(size_t offset) {
  return offsetBy(builder.CreateThreadLocalAddress(module.threadState()), offset);
}

llvm::Value* Emitter::allocateObject(ir::TypeId type) {
  uint64_t size = module.layouts.cellOf(type).size;
  llvm::Value* cell = hasFreeList(module, type)
                          ? callHeapFunction(builder, allocatorOf(module, size), {})
                          : callRuntime(Runtime::Allocate, builder.getInt64(size));
  storeHidden(cell, Hidden::TypeId, typeIdOf(type));
  return cell;
}

void Emitter::noteDrop(llvm::Value* cell, llvm::Value* site) {
  if (module.options.hasDebugInfo) callRuntime(Runtime::NoteDrop, {referenceTo(cell), site});
}

void Emitter::trapIfStale(const Value& value, ir::TypeId type, llvm::MDNode* frozenIn,
                          llvm::Value* site) {
  trapUnless(isLive(value, type, frozenIn), Runtime::TrapStale, site, [&] {
    bool isView = !types.isReference(type);
    std::string what =
        isView ? format("the memory that this `{0}` shows", types.name(type))
               : format("the `{0}` that this refers to", types.name(types[type].element()));
    llvm::Value* reference = value[isView ? 1 : 0];
    return Value{module.text(what),
                 module.options.hasDebugInfo ? reference : module.eternalGuard()};
  });
}

void Emitter::freeCell(llvm::Value* cell, ir::TypeId type, llvm::Value* site) {
  noteDrop(cell, site);
  if (module.options.poisons)
    callRuntime(Runtime::FreePoisoned, cell);
  else if (hasFreeList(module, type))
    callHeapFunction(builder, deallocatorOf(module, module.layouts.cellOf(type).size), cell);
  else
    callRuntime(Runtime::Free, cell);
}

/// Cells are aligned, so the lowest bit is free to say that the guard is an array's.
llvm::Value* Emitter::arrayGuard(llvm::Value* reference) {
  return builder.CreatePtrAdd(reference, builder.getInt64(1));
}

llvm::Value* Emitter::hasGeneration(llvm::Value* reference, llvm::Value* cell,
                                    llvm::MDNode* frozenIn) {
  llvm::Value* remembered = builder.CreateLShr(
      builder.CreatePtrToInt(reference, builder.getInt64Ty()), abi::GenerationShift);
  return builder.CreateICmpEQ(loadHidden(cell, Hidden::Generation, frozenIn),
                              builder.CreateTrunc(remembered, builder.getInt16Ty()));
}

llvm::Value* Emitter::isLive(const Value& value, ir::TypeId id, llvm::MDNode* frozenIn) {
  const ir::Type& type = types[id];
  if (!type.isRef() && !type.isSpan())
    return hasGeneration(value.front(), cellOf(value.front()), frozenIn);

  // Every cell is as large as an array's header. What is read there counts only if it is one,
  // and so these loads promise no range.
  llvm::Value* guard = value[1];
  llvm::Type* int64 = builder.getInt64Ty();
  llvm::Value* cell = builder.CreateIntrinsic(module.pointer, llvm::Intrinsic::ptrmask,
                                              {guard, builder.getInt64(abi::AddressMask - 1)});
  cell = builder.CreateSelect(builder.CreateIsNull(guard), module.eternalHeader(), cell);
  auto header = [&](Hidden field) {
    auto* loaded = llvm::cast<llvm::LoadInst>(loadHidden(cell, field, frozenIn));
    loaded->setMetadata(llvm::LLVMContext::MD_range, nullptr);
    // An array's element size never changes, so it is as steady as its capacity.
    if (field == Hidden::Count && module.options.optimizes)
      loaded->setMetadata(llvm::LLVMContext::MD_tbaa, module.tags.of(Hidden::Capacity));
    return builder.CreateZExt(builder.CreateFreeze(loaded), int64);
  };
  llvm::Value* limit =
      builder.CreatePtrAdd(builder.CreatePtrAdd(cell, builder.getInt64(sizeof(abi::ArrayHeader))),
                           builder.CreateMul(header(Hidden::Length), header(Hidden::Count)));
  llvm::Value* count = type.isSpan() ? builder.CreateZExt(value[2], int64) : builder.getInt64(1);
  llvm::Value* end = elementAt(value[0], type.element(), count, /*isInBounds=*/false);
  llvm::Value* isArray =
      builder.CreateTrunc(builder.CreatePtrToInt(guard, int64), builder.getInt1Ty());
  llvm::Value* noLimit = builder.CreateIntToPtr(builder.getInt64(abi::AddressMask), module.pointer);
  llvm::Value* isWithin = builder.CreateICmpULE(end, builder.CreateSelect(isArray, limit, noLimit));
  return builder.CreateAnd(hasGeneration(guard, cell, frozenIn), isWithin);
}

} // namespace glen::codegen
