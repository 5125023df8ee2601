#include "codegen/free_lists.h"

#include "codegen/emitter.h"
#include "codegen/passes/stack_cells.h"
#include "runtime/abi.h"

namespace glen::codegen {
namespace {

class FreeListEmitter : Emitter {
public:
  FreeListEmitter(ModuleEmitter& module, llvm::Function& function, uint64_t size)
      : Emitter(module, function), size_(size),
        list_(threadField(offsetof(abi::ThreadState, freeLists) +
                          (size / abi::Granule * sizeof(void*)))) {
    function.addFnAttr(llvm::Attribute::NoInline);
  }

  void allocate() {
    function.addFnAttr(AllocatesAttribute, std::to_string(size_));
    llvm::LoadInst* first = tagged(builder.CreateLoad(module.pointer, list_));
    llvm::CallInst* refilled = nullptr;
    when(
        builder.CreateIsNull(first),
        [&] { refilled = callRuntime(Runtime::Refill, builder.getInt32(size_ / abi::Granule)); },
        /*isRare=*/true);
    llvm::PHINode* cell = builder.CreatePHI(module.pointer, 2);
    cell->addIncoming(first, first->getParent());
    cell->addIncoming(refilled, refilled->getParent());
    // The link shares its bytes with a field, so its load has no alias tag.
    tagged(builder.CreateStore(builder.CreateLoad(module.pointer, linkOf(cell)), list_));
    if (module.options.countsChecks) {
      llvm::Value* counter = threadField(offsetof(abi::ThreadState, allocations));
      llvm::Value* count = builder.CreateLoad(builder.getInt64Ty(), counter);
      tagged(builder.CreateStore(builder.CreateAdd(count, builder.getInt64(1)), counter));
    }
    builder.CreateRet(cell);
  }

  void free() {
    function.addFnAttr(FreesAttribute);
    llvm::Value* cell = function.getArg(0);
    // The cell may come back as another type, whose accesses LLVM believes cannot meet this one's.
    builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                        llvm::SyncScope::SingleThread);
    llvm::Value* generation =
        builder.CreateAdd(loadHidden(cell, Hidden::Generation), builder.getInt16(1));
    storeHidden(cell, Hidden::Generation, generation);
    when(builder.CreateIsNotNull(generation), [&] {
      builder.CreateStore(builder.CreateLoad(module.pointer, list_), linkOf(cell));
      builder.CreateStore(cell, list_);
    });
    llvm::Value* budget = threadField(offsetof(abi::ThreadState, freeBudget));
    llvm::Value* left = builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), budget),
                                          builder.getInt64(size_));
    builder.CreateStore(left, budget);
    when(builder.CreateIsNeg(left), [&] { callRuntime(Runtime::Collect, {}); }, /*isRare=*/true);
    builder.CreateRetVoid();
  }

private:
  llvm::Value* linkOf(llvm::Value* cell) { return offsetBy(cell, offsetof(abi::FreeCell, next)); }

  template <typename Access>
  Access* tagged(Access* access) {
    access->setMetadata(llvm::LLVMContext::MD_tbaa, module.tags.of(Hidden::Heap));
    return access;
  }

  uint64_t size_;
  llvm::Value* list_;
};

} // namespace

llvm::Function* allocatorOf(ModuleEmitter& module, uint64_t size) {
  std::string name = format("glen.allocate#{0}", size);
  if (llvm::Function* known = module.module.getFunction(name)) return known;
  llvm::Function* function =
      module.addFunction(llvm::FunctionType::get(module.pointer, false), name);
  FreeListEmitter(module, *function, size).allocate();
  return function;
}

llvm::Function* deallocatorOf(ModuleEmitter& module, uint64_t size) {
  std::string name = format("glen.free#{0}", size);
  if (llvm::Function* known = module.module.getFunction(name)) return known;
  llvm::Function* function = module.addFunction(
      llvm::FunctionType::get(llvm::Type::getVoidTy(module.context), module.pointer, false), name);
  FreeListEmitter(module, *function, size).free();
  return function;
}

} // namespace glen::codegen
