// The functions that count the shared parts of a value, that drop one, and that check one.
#include "codegen/emitter.h"
#include "codegen/passes/stack_cells.h"
#include "runtime/abi.h"

namespace glen::codegen {
namespace {

using ir::NominalKind;
using ir::TypeId;
using ir::TypeKind;

class GlueEmitter : Emitter {
public:
  GlueEmitter(ModuleEmitter& module, Glue glue, llvm::Function& function)
      : Emitter(module, function), glue_(glue) {}

  void run(TypeId type) {
    llvm::Argument* next = function.arg_begin();
    Value value = takeParameter(next, type);
    site_ = glue_ == Glue::Retain ? nullptr : next;
    bool isShared = type == ir::StrType || types.is(type, TypeKind::SharedArray) ||
                    types.is(type, NominalKind::SharedInterface);
    if (glue_ == Glue::CheckLive)
      trapIfStale(value, type, nullptr, site_);
    else if (isShared && glue_ == Glue::MakeConstant)
      makeSharedConstant(value.front(), type);
    else if (isShared)
      changeCount(value.front(), type);
    else if (glue_ == Glue::Drop && types.isObject(type))
      dropObject(value.front(), type);
    else if (ir::FunctionId declared = declaredDropOf(type))
      call(declared, value, site_);
    else
      visitParts(spill(value, type));
    builder.CreateRetVoid();
  }

private:
  ir::FunctionId declaredDropOf(TypeId type) const {
    return glue_ == Glue::Drop ? module.source.constructed.lookup(type) : ir::FunctionId();
  }
  bool hasWork(TypeId type) {
    return glue_ == Glue::Drop ? types.needsDrop(type) : types.traits(type).holdsShared;
  }
  void apply(const Value& value, TypeId type) {
    if (glue_ == Glue::MakeConstant) return makeConstant(value, type);
    glue_ == Glue::Drop ? drop(value, type, site_) : retain(value, type);
  }

  void visitParts(const Address& whole) {
    TypeId shape = module.layouts.shapeOf(whole.type);
    if (types.is(shape, TypeKind::FixedArray))
      return visitElements(whole.pointer, types.parts(whole.type).front(),
                           builder.getInt32(types[types[shape].arguments[1]].payload));
    if (!types.is(shape, NominalKind::Enum)) return visitFields(whole, 0);

    llvm::BasicBlock* done = addBlock("done");
    llvm::SwitchInst* choice = builder.CreateSwitch(tagOf(whole), done);
    for (uint32_t variant : llvm::seq<uint32_t>(types.nominalOf(shape)->variants.size())) {
      if (llvm::none_of(types.fields(shape, variant), [&](TypeId field) { return hasWork(field); }))
        continue;
      builder.SetInsertPoint(addBlock("variant"));
      choice->addCase(builder.getInt32(variant), builder.GetInsertBlock());
      visitFields(whole, variant);
      builder.CreateBr(done);
    }
    builder.SetInsertPoint(done);
  }

  void visitFields(const Address& whole, uint32_t variant) {
    for (uint32_t index :
         llvm::seq<uint32_t>(types.fields(module.layouts.shapeOf(whole.type), variant).size())) {
      Address field = fieldOf(whole, index, variant);
      if (hasWork(field.type)) apply(peek(field), field.type);
    }
  }

  void visitElements(llvm::Value* first, TypeId element, llvm::Value* count) {
    if (!hasWork(element)) return;
    if (element == ir::StrType && glue_ == Glue::Drop) {
      callRuntime(Runtime::DropStrings, {first, count});
      return;
    }
    countDown(count, [&](llvm::Value* index) {
      apply(peek({elementAt(first, element, index), element}), element);
    });
  }

  /// Runs `visit` for the struct that an interface value holds.
  void forInstance(llvm::Value* cell, TypeId interface, llvm::function_ref<void(TypeId)> visit) {
    llvm::BasicBlock* done = addBlock("done");
    llvm::SwitchInst* choice = builder.CreateSwitch(loadHidden(cell, Hidden::TypeId), done);
    for (TypeId type : module.source.implementers.lookup(interface)) {
      if (!module.source.constructed.contains(type)) continue;
      builder.SetInsertPoint(addBlock("instance"));
      choice->addCase(typeIdOf(type), builder.GetInsertBlock());
      visit(type);
      builder.CreateBr(done);
    }
    builder.SetInsertPoint(done);
  }

  // Shared values.

  void changeCount(llvm::Value* cell, TypeId type) {
    llvm::BasicBlock* last = addBlock("last");
    llvm::BasicBlock* done = addBlock("done");
    if (module.source.usesThreads) {
      llvm::Value* table =
          loadCounting(module.pointer, threadField(offsetof(abi::ThreadState, pendingCopies)));
      when(builder.CreateIsNotNull(table), [&] { changePending(cell, table, *last, *done); });
    }
    llvm::Value* count = loadHidden(cell, Hidden::Count);
    when(builder.CreateIsNull(count), [&] { builder.CreateBr(done); });
    storeHidden(cell, Hidden::Count,
                builder.CreateAdd(count, llvm::ConstantInt::getSigned(count->getType(), change())));
    builder.CreateCondBr(glue_ == Glue::Drop ? builder.CreateICmpEQ(count, builder.getInt32(1))
                                             : builder.getFalse(),
                         last, done);
    builder.SetInsertPoint(last);
    if (glue_ == Glue::Drop) freeShared(cell, type);
    builder.CreateBr(done);
    builder.SetInsertPoint(done);
  }

  int change() const { return glue_ == Glue::Retain ? 1 : -1; }

  /// Changes the thread's own count of the cell, or else asks the runtime.
  void changePending(llvm::Value* cell, llvm::Value* table, llvm::BasicBlock& last,
                     llvm::BasicBlock& done) {
    llvm::Value* address = builder.CreatePtrToInt(cell, builder.getInt64Ty());
    llvm::Value* slot =
        builder.CreateInBoundsPtrAdd(table, builder.CreateAnd(address, abi::PendingSlotMask));
    llvm::Value* counter = offsetBy(slot, offsetof(abi::PendingCopies, copies));
    llvm::Value* copies = loadCounting(builder.getInt64Ty(), counter);
    llvm::Value* misses = builder.CreateICmpNE(loadCounting(builder.getInt64Ty(), slot), address);
    if (glue_ == Glue::Drop) misses = builder.CreateOr(misses, builder.CreateIsNull(copies));
    when(
        misses,
        [&] {
          if (glue_ == Glue::Drop) {
            builder.CreateCondBr(
                builder.CreateIsNotNull(callRuntime(Runtime::ReleaseInParallel, cell)), &last,
                &done);
          } else {
            callRuntime(Runtime::RetainInParallel, cell);
            builder.CreateBr(&done);
          }
        },
        /*isRare=*/true);
    builder
        .CreateStore(
            builder.CreateAdd(copies, llvm::ConstantInt::getSigned(copies->getType(), change())),
            counter)
        ->setMetadata(llvm::LLVMContext::MD_tbaa, module.tags.of(Hidden::Count));
    builder.CreateBr(&done);
  }

  llvm::Value* loadCounting(llvm::Type* type, llvm::Value* address) {
    llvm::LoadInst* loaded = builder.CreateLoad(type, address);
    loaded->setMetadata(llvm::LLVMContext::MD_tbaa,
                        module.tags.of(type->isPointerTy() ? Hidden::Heap : Hidden::Count));
    return loaded;
  }

  void freeShared(llvm::Value* cell, TypeId type) {
    // The last count is back while the drop moves to a new stack, where it begins again.
    if (canReachItself(type))
      continueOnNewStack(cell, [&] { storeHidden(cell, Hidden::Count, builder.getInt32(1)); });
    visitContents(cell, type);
    freeCell(cell, type, site_);
  }

  void makeSharedConstant(llvm::Value* cell, TypeId type) {
    if (canReachItself(type)) continueOnNewStack(cell);
    when(builder.CreateIsNotNull(callRuntime(Runtime::MakeConstant, cell)),
         [&] { visitContents(cell, type); });
  }

  void visitContents(llvm::Value* cell, TypeId type) {
    if (types.is(type, TypeKind::SharedArray))
      visitElements(elementsOf(cell), types[type].element(), loadHidden(cell, Hidden::Length));
    if (types.is(type, NominalKind::SharedInterface))
      forInstance(cell, type,
                  [&](TypeId instance) { apply(peek(boxedIn(cell, instance)), instance); });
  }

  // Objects.

  bool canReachItself(TypeId type) {
    DenseSet<TypeId> seen;
    SmallVector<TypeId> pending{type};
    while (!pending.empty()) {
      TypeId next = pending.pop_back_val();
      if (types.is(next, NominalKind::Object) && !module.source.constructed.contains(next))
        continue;
      SmallVector<TypeId, 8> inner = types.parts(next);
      llvm::append_range(inner, module.source.implementers.lookup(next));
      if (llvm::is_contained(inner, type)) return true;
      for (TypeId part : inner)
        if (types.needsDrop(part) && seen.insert(part).second) pending.push_back(part);
    }
    return false;
  }

  /// A chain may be longer than the stack is deep, and its drops must keep their order.
  void continueOnNewStack(llvm::Value* owner, llvm::function_ref<void()> prepare = nullptr) {
    llvm::Value* limit =
        builder.CreateLoad(module.pointer, threadField(offsetof(abi::ThreadState, stackLimit)));
    when(
        builder.CreateICmpULT(builder.CreateStackSave(), limit),
        [&] {
          if (prepare) prepare();
          callRuntime(Runtime::OnNewStack, {&function, owner, site_});
          builder.CreateRetVoid();
        },
        /*isRare=*/true);
  }

  void dropObject(llvm::Value* owner, TypeId type) {
    if (types.is(type, NominalKind::Object) && !module.source.constructed.contains(type)) return;
    llvm::Value* cell = cellOf(owner);
    if (types.is(type, NominalKind::Interface))
      return forInstance(cell, type, [&](TypeId instance) { apply({owner}, instance); });
    if (canReachItself(type))
      continueOnNewStack(owner);
    else if (!declaredDropOf(type))
      function.addFnAttr(DropsAttribute);
    if (ir::FunctionId declared = declaredDropOf(type))
      call(declared, Value{owner}, site_);
    else if (types.is(type, TypeKind::Array))
      dropArray(cell, type);
    else
      dropStruct(cell, type);
  }

  /// The object is stale before its fields are dropped.
  void dropStruct(llvm::Value* cell, TypeId type) {
    SmallVector<std::pair<Value, TypeId>> fields;
    for (auto [index, field] : llvm::enumerate(types.fields(type)))
      if (hasWork(field)) fields.emplace_back(load(fieldOf(contentsOf(cell, type), index)), field);
    freeCell(cell, type, site_);
    for (const auto& [value, field] : fields) apply(value, field);
  }

  /// The elements need their cell while they are dropped, so for that time it has its next
  /// generation, which no reference has.
  void dropArray(llvm::Value* cell, TypeId type) {
    if (hasWork(types[type].element())) {
      noteDrop(cell, site_);
      llvm::Value* generation = loadHidden(cell, Hidden::Generation);
      storeHidden(cell, Hidden::Generation, builder.CreateAdd(generation, builder.getInt16(1)));
      visitElements(elementsOf(cell), types[type].element(), loadHidden(cell, Hidden::Length));
      storeHidden(cell, Hidden::Generation, generation);
    }
    freeCell(cell, type, site_);
  }

  Glue glue_;
  llvm::Value* site_ = nullptr;
};

} // namespace

void defineGlue(ModuleEmitter& module, Glue glue, TypeId type, llvm::Function& function) {
  GlueEmitter(module, glue, function).run(type);
}

} // namespace glen::codegen
