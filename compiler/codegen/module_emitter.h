// What the functions of one LLVM module share: declarations, constants and trap sites.
#pragma once

#include "codegen/plan.h"
#include "codegen/representation.h"

namespace glen::codegen {

/// A value's leaves, or the address of one that travels in memory.
using Value = SmallVector<llvm::Value*, 3>;

/// The functions of runtime/abi.h.
enum class Runtime : uint8_t {
  Refill,
  Collect,
  Allocate,
  AllocateArray,
  Free,
  FreePoisoned,
  MakeConstant,
  NoteDrop,
  CheckLeaks,
  AllocateScratch,
  FreeScratch,
  OnNewStack,
  ParallelFor,
  DropStrings,
  RetainInParallel,
  ReleaseInParallel,

  TrapBounds,
  TrapBoundsUnsigned,
  TrapSlice,
  TrapFull,
  TrapEmpty,
  TrapNotEmpty,
  TrapNegativeSize,
  TrapMissingKey,
  TrapStale,
  TrapDivision,
  TrapPanic,
};

/// Work on a value that has a function of its own for each type.
enum class Glue : uint8_t { Retain, Drop, CheckLive, MakeConstant };

class DebugInfo;

llvm::GlobalVariable* declareThreadState(llvm::Module& module, const Options& options);

class ModuleEmitter {
public:
  ModuleEmitter(Plan& plan, PartId part, llvm::Module& module);
  ModuleEmitter(const ModuleEmitter&) = delete;
  ModuleEmitter& operator=(const ModuleEmitter&) = delete;
  ~ModuleEmitter();

  void run();

  /// Each of these is declared on first use, and defined before `run` returns.
  llvm::Function* functionOf(ir::FunctionId id);
  /// Takes the value, or its address, and a site unless it is `Retain`.
  llvm::Function* glueOf(Glue glue, ir::TypeId type);
  llvm::Function* runtime(Runtime which);
  llvm::Function* addFunction(llvm::FunctionType* type, const llvm::Twine& name);

  /// The index of a location in the table of sites.
  llvm::ConstantInt* siteOf(Location location);

  llvm::GlobalVariable* globalOf(ir::GlobalId id);
  llvm::GlobalVariable* threadState() { return declareThreadState(module, options); }

  /// The guard of views that are never stale.
  llvm::Constant* eternalGuard() const { return llvm::ConstantPointerNull::get(pointer); }
  /// The header that stands in for that guard's. Zeros match an address that has no generation.
  llvm::Constant* eternalHeader() { return zeroCell(0); }
  /// Read-only text that ends in a NUL.
  llvm::Constant* text(StringRef bytes);
  /// Read-only zeros, at least as large as an array's header.
  llvm::Constant* zeroCell(uint64_t size);

  // constants.cpp
  Value constant(const ir::Constant& value, ir::TypeId id);

  /// Whether a result goes to an address that the caller gives. LLVM's unoptimized code generator
  /// leaves its quick path for a function that returns several registers.
  bool returnsInMemory(ir::TypeId result) {
    const Representation& representation = representations.of(result);
    return representation.isInMemory || (!options.optimizes && representation.leaves.size() > 1);
  }
  /// The LLVM parameters that carry a value.
  void addParameterTypes(ir::TypeId type, SmallVector<llvm::Type*>& parameters);
  llvm::Type* bytes(uint64_t count) const {
    return llvm::ArrayType::get(llvm::Type::getInt8Ty(context), count);
  }

  mono::Module& source;
  ir::Types& types;
  mono::Layouts& layouts;
  const Options& options;
  llvm::Module& module;
  llvm::LLVMContext& context;
  Representations representations;
  AliasTags tags;
  llvm::PointerType* pointer;
  /// Null without `-g`.
  std::unique_ptr<DebugInfo> debugInfo;

private:
  void describeParameters(const mono::Instance& instance, llvm::Function& function);
  static void share(llvm::GlobalValue& value);
  void defineEntry();
  void defineProgram();
  llvm::GlobalVariable* addData(llvm::Constant* contents, uint32_t alignment,
                                const llvm::Twine& name);

  // constants.cpp
  llvm::Constant* scalarConstant(const ir::Constant& value, ir::TypeId id);
  llvm::Constant* storedConstant(const ir::Constant& value, ir::TypeId id);
  llvm::Constant* storedElements(const ir::Constant& value, ir::TypeId element);
  llvm::Constant* tableOf(const ir::Constant& value, ir::TypeId id);
  llvm::Constant* bufferOf(Symbol symbol);

  Plan& plan_;
  PartId part_;
  IdVector<ir::FunctionId, llvm::Function*> functions_;
  std::deque<ir::FunctionId> pendingFunctions_;
  DenseMap<std::pair<ir::TypeId, unsigned>, llvm::Function*> glue_;
  std::deque<std::pair<Glue, ir::TypeId>> pendingGlue_;

  DenseMap<ir::GlobalId, llvm::GlobalVariable*> globals_;
  DenseMap<Symbol, llvm::Constant*> buffers_;
  DenseMap<std::pair<const void*, ir::TypeId>, llvm::Constant*> tables_;
  DenseMap<llvm::Constant*, llvm::GlobalVariable*> data_;
};

// Defined in the files of the same names.
void defineFunction(ModuleEmitter& module, const mono::Instance& instance,
                    llvm::Function& function);
void defineDispatch(ModuleEmitter& module, const mono::Instance& method, llvm::Function& function);
void defineGlue(ModuleEmitter& module, Glue glue, ir::TypeId type, llvm::Function& function);
/// Defines the C function that stands for an exported one.
void defineExport(ModuleEmitter& module, ir::FunctionId id);

} // namespace glen::codegen
