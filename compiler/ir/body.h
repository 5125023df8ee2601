// A function's body: a control-flow graph over locals. All stages after sema share this form.
#pragma once

#include "ir/type.h"
#include "support/source.h"

#include "llvm/ADT/STLForwardCompat.h"

#include <array>

namespace glen::ir {

struct Constant {
  enum class Kind : uint8_t {
    /// An integer or a `bool`, extended to 64 bits by the sign of its type.
    Integer,
    Float,
    String,
    /// A tuple, a fixed array, the elements of a span, or a value that holds nothing.
    Aggregate,
  };

  Kind kind = Kind::Aggregate;
  Symbol text;
  uint64_t integer = 0;
  double real = 0;
  ArrayRef<const Constant*> parts;
};

struct Callee {
  /// Absent in a call of a bound. A nested function takes the generic arguments of its caller.
  FunctionId function;
  BoundId bound;
  ArrayRef<TypeId> typeArguments;
  /// For each bound of the function, the adapter that meets it.
  ArrayRef<FunctionId> witnesses;
  /// The regions written on explicit type arguments.
  ArrayRef<RegionAnnotation> regions;
};

struct Projection {
  enum class Kind : uint8_t {
    /// The object of an owner or reference, or the target of a `ref`. Comes first, if at all.
    Deref,
    /// Field `index` of `variant`, or a tuple's part, or a fixed array's element.
    Field,
    /// The element whose position is in the local numbered `index`. Comes first unless it is of a
    /// fixed array or a vector.
    Element,
  };

  Kind kind;
  uint32_t index = 0;
  uint32_t variant = 0;

  /// The local that holds an `Element`'s position.
  LocalId position() const {
    assert(kind == Kind::Element);
    return LocalId(index);
  }
};

/// A local or a part of one, or what lies one step behind it. A longer path takes several reads.
struct Place {
  bool isLocal() const { return base && projections.empty(); }

  LocalId base;
  ArrayRef<Projection> projections;
};

enum class Op : uint8_t {
#define GLEN_OP(Name, text, consumes, DetailKind) Name,
#include "ir/ops.def"
};

StringRef opName(Op op);
bool consumesOperands(Op op);

enum class Operation : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Complement,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,
  NotEqual,
  Negate,
  /// Adds one to a counter that is known to be below some value of its type.
  Increment,
};

constexpr bool isComparison(Operation operation) {
  return operation >= Operation::Less && operation <= Operation::NotEqual;
}

/// Why the operand of an `Isolate` should be in a region of its own.
enum class IsolateProof : uint8_t {
  /// It was made in the pure block that the instruction stands in.
  PureBlock,
  /// It is the result of a call whose default region is fresh.
  FreshCall,
  /// It is all that the function returns.
  Returned,
};

enum class Permission : uint8_t { ReadOnly, Immutable, Writable };

/// What a `Construct` makes.
struct Construction {
  uint32_t variant = 0;
  /// For a declared type, until instantiation: its constructor, with the witnesses of its bounds.
  const Callee* constructor = nullptr;
};

/// What an instruction holds besides its operands, its place and its targets. `ops.def` says which
/// kind each op has, and to ask for another is an internal error.
class Detail {
public:
  enum class Kind : uint8_t {
    None,
    Constant,
    Global,
    Type,
    Operation,
    Construction,
    Callee,
    IsolateProof,
    Permission,
  };

  // NOLINTBEGIN(google-explicit-constructor): a detail is any one of these.
  Detail() = default;
  Detail(const Constant* value) : kind_(Kind::Constant), pointer_(value) {}
  Detail(GlobalId id) : kind_(Kind::Global), number_(id.index) {}
  Detail(TypeId id) : kind_(Kind::Type), number_(id.index) {}
  Detail(Operation value) : kind_(Kind::Operation), number_(llvm::to_underlying(value)) {}
  Detail(Construction made)
      : kind_(Kind::Construction), number_(made.variant), pointer_(made.constructor) {}
  Detail(const Callee* value) : kind_(Kind::Callee), pointer_(value) {}
  Detail(IsolateProof value) : kind_(Kind::IsolateProof), number_(llvm::to_underlying(value)) {}
  Detail(Permission value) : kind_(Kind::Permission), number_(llvm::to_underlying(value)) {}
  // NOLINTEND(google-explicit-constructor)

  Kind kind() const { return kind_; }
  const Constant& constant() const { return *pointerOf<Constant>(Kind::Constant); }
  GlobalId global() const { return numberOf<GlobalId>(Kind::Global); }
  TypeId type() const { return numberOf<TypeId>(Kind::Type); }
  Operation operation() const { return numberOf<Operation>(Kind::Operation); }
  Construction construction() const { return {number_, pointerOf<Callee>(Kind::Construction)}; }
  const Callee& callee() const { return *pointerOf<Callee>(Kind::Callee); }
  IsolateProof isolateProof() const { return numberOf<IsolateProof>(Kind::IsolateProof); }
  Permission permission() const { return numberOf<Permission>(Kind::Permission); }

  /// What a `Call` calls or a `Construct` names as its constructor, and otherwise null.
  const Callee* calleeOrNull() const {
    return kind_ == Kind::Constant ? nullptr : static_cast<const Callee*>(pointer_);
  }

private:
  template <typename T>
  T numberOf([[maybe_unused]] Kind wanted) const {
    assert(kind_ == wanted);
    return static_cast<T>(number_);
  }

  template <typename T>
  const T* pointerOf([[maybe_unused]] Kind wanted) const {
    assert(kind_ == wanted);
    return static_cast<const T*>(pointer_);
  }

  Kind kind_ = Kind::None;
  uint32_t number_ = 0;
  const void* pointer_ = nullptr;
};

/// The kind of detail that instructions of this op have.
Detail::Kind detailOf(Op op);

struct Instruction {
  /// The only operand, or the first.
  LocalId operand() const { return operands.front(); }
  bool isTerminator() const { return op >= Op::Jump; }

  Op op = Op::Unreachable;
  Location location;
  LocalId result;
  /// The innermost pure block that it runs in, if any.
  PureBlockId pureBlock;
  std::array<BlockId, 2> targets;
  ArrayRef<LocalId> operands;
  Place place;
  Detail detail;
};
static_assert(sizeof(Instruction) == 80);

struct Block {
  const Instruction& terminator() const { return instructions.back(); }
  ArrayRef<BlockId> successors() const {
    return ArrayRef(terminator().targets).take_while([](BlockId id) { return bool(id); });
  }

  std::vector<Instruction> instructions;
  bool isInLoop = false;
};

/// Orders the extents of stack memory: of two that exist at once, the lower one lasts longer.
using Lifetime = uint32_t;
inline constexpr Lifetime CallerLifetime = 0;

struct Local {
  static constexpr uint16_t NeverFrozen = UINT16_MAX;

  TypeId type;
  /// Absent for a temporary.
  Symbol name;
  Location location;
  /// That of its own storage, or for the result of a `StackAlloc`, of that memory.
  Lifetime lifetime = CallerLifetime;
  /// Locals are numbered as they appear. This is the first to appear once this one is out of scope.
  LocalId scopeEnd;
  PureBlockId pureBlock;
  /// All that erasure keeps of regions: what this local points to is frozen wherever at least this
  /// many pure blocks are open.
  uint16_t frozenAtDepth = NeverFrozen;
  bool isScoped = false;
  const RegionAnnotation* regions = nullptr;
};

struct PureBlock {
  Location location;
  PureBlockId parent;
  /// 1 for a block that is in no other.
  uint16_t depth = 1;
};

struct Body {
  uint16_t depthOf(PureBlockId id) const { return id ? pureBlocks[id].depth : 0; }

  /// The parameters come first.
  IdVector<LocalId, Local> locals;
  /// In source order: the entry is first, and only a loop's back edge goes to an earlier block.
  /// Every block is reachable.
  IdVector<BlockId, Block> blocks;
  IdVector<PureBlockId, PureBlock> pureBlocks;
};

/// Makes every block reachable again, after a branch has lost a target.
void removeUnreachableBlocks(Body& body);

/// Calls `visit` on each local that `instruction` names, other than its result.
template <typename Visit>
void forEachUse(const Instruction& instruction, Visit visit) {
  for (LocalId operand : instruction.operands) visit(operand);
  if (instruction.place.base) visit(instruction.place.base);
  for (const Projection& projection : instruction.place.projections)
    if (projection.kind == Projection::Kind::Element) visit(projection.position());
}

} // namespace glen::ir
