// A whole program in the lowered IR: all that a backend needs, and no Glen type.
#pragma once

#include "ir/declarations.h"
#include "lower/debug_info.h"
#include "support/graph.h"
#include "llvm/ADT/MapVector.h"

namespace glen::lower {

enum class CheckKind : uint8_t { Bounds, Generation };

struct Parameter {
  enum class Role : uint8_t {
    Plain,
    /// An `I32` that is not negative.
    Length,
    /// A pointer that the callee neither keeps nor frees.
    Borrowed,
    /// The address of a value that the callee only reads, and that nothing changes meanwhile.
    LargeValue,
    /// The address of `bytes` for the result, which nothing else can reach.
    LargeResult,
    // These are as in the C ABI.
    SignExtended,
    ZeroExtended,
    CopiedToStack,
    StructReturn,
  };

  Scalar type;
  Role role = Role::Plain;
  Symbol name;
  uint32_t alignment = 0;
  uint64_t bytes = 0;
  /// For an address, how many bytes can be read there with no fault.
  uint32_t readableBytes = 0;
};

enum class Linkage : uint8_t {
  /// Defined here, for this program alone.
  Internal,
  /// Defined here, for the runtime or for C to call.
  Exported,
  Runtime,
  /// A C function. Several may have one symbol, each with its own parameters.
  Foreign,
};

/// The most that a function with no body does to memory.
enum class Effects : uint8_t {
  Any,
  /// It may use state of its own, and what its arguments point to.
  OwnStateAndArguments,
  /// As above, but only reads what its arguments point to.
  OwnStateAndReadsArguments,
  None,
};

/// What a function is to the heap, for the pass that moves cells to the stack.
enum class HeapRole : uint8_t {
  None,
  /// Gives an object's cell of `cellBytes`, from a free list.
  TakesCell,
  /// Puts the cell that is its argument on a free list.
  ReturnsCell,
  /// Takes a capacity and an element size, and gives an array's cell.
  AllocatesArray,
  /// Frees the cell that is its argument, through the runtime.
  Frees,
  /// A generated drop that takes a few steps, and frees its first argument itself.
  Drops,
};

/// `name` and then `number`, if there is one.
struct BlockName {
  const char* name;
  std::optional<uint32_t> number;
};

struct Body {
  /// Whether `address` is sure to be in one of the function's slots.
  bool isOnOwnStack(ValueId address) const {
    while (const auto* offset = std::get_if<Offset>(&instructions[address].operation))
      address = offset->base;
    return std::holds_alternative<Slot>(instructions[address].operation);
  }

  /// Each value is defined before its uses. The first instruction is a label.
  IdVector<ValueId, Instruction> instructions;
  IdVector<BlockId, BlockName> blocks;
  IdVector<ScopeListId, SmallVector<ScopeId, 2>> scopeLists;
};

struct Function {
  bool hasBody() const { return !body.instructions.empty(); }

  std::string symbol;
  Linkage linkage = Linkage::Internal;
  std::vector<Parameter> parameters;
  /// Only their types and extensions count.
  SmallVector<Parameter, 1> results;
  /// For a variadic C function, how many of `parameters` it declares.
  std::optional<uint32_t> fixedParameters;

  ir::Inlining inlining = ir::Inlining::Default;
  /// It is a lambda or an adapter, which is of most use inside its caller.
  bool prefersInlining = false;
  bool neverReturns = false;
  bool isCold = false;
  /// Nothing else points to what it gives.
  bool givesNewMemory = false;
  Effects effects = Effects::Any;
  HeapRole heapRole = HeapRole::None;
  uint32_t cellBytes = 0;
  /// For a trap, the kind of check that fails into it.
  std::optional<CheckKind> failedCheck;

  // What the whole program shows. No way of dividing it up changes these.
  bool isRecursive = false;
  /// Of the memory in use before it is called, it writes only these classes. Absent if unknown.
  std::optional<SmallVector<AliasClassId, 4>> writes;

  // What it was before lowering, which is how work is estimated. All are 0 for a generated helper.
  /// In instructions.
  size_t sourceSize = 0;
  /// The size of all its locals and temporaries together.
  uint64_t frameBytes = 0;
  bool hasLoop = false;
  /// It is the lowered form of a function that the user wrote.
  bool isUsers = false;

  Body body;
  /// Null for a function that a debugger should step over.
  std::unique_ptr<DebugFunction> debug;
};

struct Data {
  enum class Kind : uint8_t {
    /// Read-only. Its address means nothing, so there may be any number of copies.
    Constant,
    /// Writable. It starts as `size` zeros.
    Variable,
    /// Read-only, and known to the runtime by its name.
    ForRuntime,
  };

  /// The address of other data, in place of eight of the bytes.
  struct Link {
    uint64_t offset;
    DataId target;
  };

  Kind kind = Kind::Constant;
  /// Unique, except for a constant.
  std::string name;
  /// For a constant, a hash of its contents.
  std::string digest;
  uint32_t alignment = 1;
  uint64_t size = 0;
  std::string bytes;
  /// In order of offset.
  std::vector<Link> links;
};

/// The classes form a tree, and two accesses can meet only if the class of one contains the
/// other's.
struct AliasClass {
  std::string name;
  AliasClassId parent;
};

/// The class of all that a cell's header holds but its count, and that of all values.
inline constexpr AliasClassId HeaderClass{0};
inline constexpr AliasClassId ValueClass{1};
inline constexpr const char* HeaderClassName = "header";
inline constexpr const char* ValueClassName = "value";

struct Module {
  StableVector<FunctionId, Function> functions;
  /// An edge for each call, and for each use of a function's address.
  Graph<FunctionId> calls;
  StableVector<DataId, Data> data;
  IdVector<AliasClassId, AliasClass> aliasClasses;
  StableVector<DebugTypeId, DebugType> debugTypes;
  /// The places that traps can name, by the number that they are given.
  llvm::MapVector<uint32_t, Location> sites;
  Arena arena;
};

} // namespace glen::lower
