// The operations from which function bodies and glue are both made.
#pragma once

#include "codegen/module_emitter.h"

namespace glen::codegen {

/// A place in memory.
struct Address {
  llvm::Value* pointer = nullptr;
  ir::TypeId type;
  /// Null for memory that is never stale.
  llvm::Value* guard = nullptr;
  Container container;
  /// False for the stack and for raw memory, whose accesses may meet those of any value.
  bool isTyped = false;
  bool isInEnum = false;
  bool isPacked = false;
  /// The scopes in which it is frozen, if any.
  llvm::MDNode* frozenIn = nullptr;
};

class Emitter {
public:
  /// Begins the body of `function`.
  Emitter(ModuleEmitter& module, llvm::Function& function);

  // emitter.cpp: control flow, memory and calls.

  llvm::BasicBlock* addBlock(const char* name) {
    return llvm::BasicBlock::Create(module.context, name, &function);
  }
  void when(llvm::Value* condition, llvm::function_ref<void()> emitThen, bool isRare = false);
  /// Emits a loop over `0..count`, from last to first.
  void countDown(llvm::Value* count, llvm::function_ref<void(llvm::Value* index)> emitRound);
  /// `arguments` runs in the block that traps, and gives what comes before the site.
  void trapUnless(llvm::Value* isFine, Runtime trap, llvm::Value* site,
                  llvm::function_ref<Value()> arguments = nullptr);
  llvm::CallInst* callRuntime(Runtime which, ArrayRef<llvm::Value*> arguments) {
    return builder.CreateCall(module.runtime(which), arguments);
  }

  Address addStackSlot(ir::TypeId type, const llvm::Twine& name = "");
  llvm::Value* addStackBytes(uint64_t size, uint32_t alignment, const llvm::Twine& name = "");
  llvm::Value* offsetBy(llvm::Value* pointer, uint64_t bytes);
  Address fieldOf(Address whole, uint32_t index, uint32_t variant = 0);
  /// `index` is an i64.
  llvm::Value* elementAt(llvm::Value* first, ir::TypeId element, llvm::Value* index,
                         bool isInBounds = true);
  /// A value that travels in memory is copied, so that it stays as it is now.
  Value load(const Address& address);
  /// As `load`, for a value that is finished with before its place can change.
  Value peek(const Address& address);
  void store(const Value& value, const Address& address);
  /// The value's own memory if it has any, and otherwise a copy on the stack.
  Address spill(const Value& value, ir::TypeId type);
  /// The position of the variant in an enum, as an i32.
  llvm::Value* tagOf(const Address& address);

  /// Takes the next value from a function's parameters.
  Value takeParameter(llvm::Argument*& next, ir::TypeId type);
  Value call(ir::FunctionId id, ArrayRef<Value> arguments, llvm::Value* site,
             llvm::MDNode* frozenIn = nullptr);
  void returnValue(const Value& value, ir::TypeId type);
  void retain(const Value& value, ir::TypeId type);
  void makeConstant(const Value& value, ir::TypeId type);
  void drop(const Value& value, ir::TypeId type, llvm::Value* site);

  // heap.cpp: cells, generations, arrays and views.

  llvm::Value* cellOf(llvm::Value* reference);
  llvm::Value* referenceTo(llvm::Value* cell);
  llvm::Value* loadHidden(llvm::Value* cell, Hidden field, llvm::MDNode* frozenIn = nullptr);
  void storeHidden(llvm::Value* cell, Hidden field, llvm::Value* value);
  llvm::Value* elementsOf(llvm::Value* cell);
  /// The fields of the object in a cell.
  Address contentsOf(llvm::Value* cell, ir::TypeId type);
  /// The struct in the cell of a shared interface value.
  Address boxedIn(llvm::Value* cell, ir::TypeId type);
  llvm::ConstantInt* typeIdOf(ir::TypeId type);
  /// Gives a cell whose type id is set.
  llvm::Value* allocateObject(ir::TypeId type);
  /// Frees an object's or an array's cell.
  void freeCell(llvm::Value* cell, ir::TypeId type, llvm::Value* site);
  /// With `-g`, records where the cell's present contents die.
  void noteDrop(llvm::Value* cell, llvm::Value* site);
  void trapIfStale(const Value& value, ir::TypeId type, llvm::MDNode* frozenIn, llvm::Value* site);
  /// The guard of a view of an array's elements, which also goes stale when they are popped.
  llvm::Value* arrayGuard(llvm::Value* reference);
  llvm::Value* isLive(const Value& value, ir::TypeId id, llvm::MDNode* frozenIn);
  llvm::Value* threadField(size_t offset);

  // c_abi.cpp
  Value callExtern(const mono::Instance& callee, ArrayRef<Value> arguments);

  ModuleEmitter& module;
  ir::Types& types;
  llvm::Function& function;
  /// Calls that are emitted now should be inlined only if that makes the code smaller.
  bool isOffHotPath = false;
  /// The frozen scopes that are open, with which no store or call can meet.
  llvm::MDNode* openScopes = nullptr;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> builder;

private:
  llvm::CallInst* callOwn(llvm::Function* callee, ArrayRef<llvm::Value*> arguments);
  void describeAccess(llvm::Instruction* access, const Address& address, Leaf leaf);
  llvm::Align alignmentOf(const Address& address, llvm::Type* leaf);
  llvm::Value* hasGeneration(llvm::Value* reference, llvm::Value* cell, llvm::MDNode* frozenIn);

  llvm::Instruction* lastStackSlot_ = nullptr;
};

} // namespace glen::codegen
