// Translates one instance's body. Its parts are defined in the files named below.
#pragma once

#include "codegen/debug/debug_info.h"
#include "codegen/emitter.h"

namespace glen::codegen {

class FunctionEmitter : Emitter {
public:
  FunctionEmitter(ModuleEmitter& module, const mono::Instance& instance, llvm::Function& function)
      : Emitter(module, function), instance_(instance) {}

  void run();

private:
  struct LocalState {
    /// Set for a local that lives in memory.
    llvm::Value* slot = nullptr;
    Value value;
    uint32_t writes = 0;
    uint32_t uses = 0;
    /// Nothing else lives in its slot.
    bool hasOwnMemory = false;
    ir::BlockId definedIn;
    bool isUsedInOtherBlock = false;
    bool needsAddress = false;
    bool isModified = false;
  };

  /// What a `StackFree` has to undo.
  struct StackMemory {
    llvm::Value* savedStack = nullptr;
    llvm::Value* onHeap = nullptr;
  };

  // function_emitter.cpp

  void classifyLocals();
  void takeParameters();
  void emitAll(ArrayRef<ir::Instruction> instructions);
  void emit(const ir::Instruction& instruction);
  Value compute(const ir::Instruction& instruction);
  ir::TypeId typeOf(ir::LocalId id) const { return instance_.body->locals[id].type; }
  Value valueOf(ir::LocalId id);
  llvm::Value* scalarOf(ir::LocalId id) { return valueOf(id).front(); }
  void define(ir::LocalId id, const Value& value);
  llvm::Value* siteOf(const ir::Instruction& instruction);
  Value emitConstruct(const ir::Instruction& instruction);
  void emitInit(ir::LocalId id, ir::LocalId initial);
  void emitRelease(const ir::Instruction& instruction);
  Value emitCast(const ir::Instruction& instruction);
  Value emitStackAlloc(const ir::Instruction& instruction);
  void emitStackFree(ir::LocalId span);

  // places.cpp
  Address addressOf(const ir::Place& place);
  Address addressBehind(ir::LocalId base, const ir::Projection& first);
  llvm::Value* indexOf(const ir::Projection& element, bool isChecked = true);
  Value read(const ir::Place& place);
  Value emitStore(const ir::Instruction& instruction);
  Value spanOf(const Value& value, ir::TypeId id, llvm::MDNode* frozenIn, bool needsLength = true);
  llvm::Value* lengthOf(ir::LocalId container);
  void checkLive(ir::LocalId id, llvm::Value* site);
  void checkIndex(ir::LocalId index, llvm::Value* length, llvm::Value* site);

  // frozen_scopes.cpp
  void enterScopes(ir::PureBlockId block);
  llvm::MDNode* scopeOf(ir::PureBlockId block);
  llvm::MDNode* scopesFrom(uint16_t depth);
  llvm::MDNode* frozenScopesOf(ir::LocalId pointer);
  llvm::MDNode* frozenScopesOf(const ir::Instruction& call);

  // arithmetic.cpp
  llvm::Value* emitCompute(const ir::Instruction& instruction);
  llvm::Value* emitDivision(const ir::Instruction& instruction, llvm::Value* left,
                            llvm::Value* right, bool isSigned);
  llvm::Value* convert(llvm::Value* value, ir::TypeId from, ir::TypeId to);
  llvm::Value* shiftCount(llvm::Value* count, llvm::Type* shifted);
  const ir::Type& laneOf(ir::TypeId type) const;

  // builtins.cpp
  Value emitBuiltin(const ir::Instruction& call, const mono::Instance& callee);
  Value emitArrayBuiltin(const ir::Instruction& call, const mono::Instance& callee);
  Value emitViewBuiltin(const ir::Instruction& call, const mono::Instance& callee);
  Value emitMemoryBuiltin(const ir::Instruction& call, const mono::Instance& callee);
  llvm::Value* emitNumberBuiltin(const ir::Instruction& call, const mono::Instance& callee);
  Value emitVectorBuiltin(const ir::Instruction& call, const mono::Instance& callee);
  void emitParallelFor(const ir::Instruction& call, const mono::Instance& callee);
  void checkSlice(llvm::Value* start, llvm::Value* count, llvm::Value* length, llvm::Value* site);
  void checkSize(llvm::Value* size, llvm::Value* site);
  llvm::Value* widenIndex(llvm::Value* index) {
    return builder.CreateZExt(index, builder.getInt64Ty(), "", /*IsNonNeg=*/true);
  }

  const mono::Instance& instance_;
  IdVector<ir::LocalId, LocalState> locals_;
  /// Null for a block that goes on where the one before it left off.
  IdVector<ir::BlockId, llvm::BasicBlock*> blocks_;
  DenseMap<ir::LocalId, StackMemory> stackMemory_;
  std::optional<DebugScopes> debugScopes_;

  /// Keyed by pure block; the absent one is the function's own scope.
  llvm::SmallDenseMap<uint32_t, llvm::MDNode*> scopes_;
  ir::PureBlockId pureBlock_;
  bool hasFrozenLocals_ = false;
};

} // namespace glen::codegen
