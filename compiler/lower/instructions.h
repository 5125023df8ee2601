// The instructions of the lowered IR. It knows only scalars, bytes and calls: every Glen type has
// become those, and every allocation, check, drop and dispatch is spelled out.
//
// A value is the instruction that gives it. There are no phis: what differs between paths goes
// through a `Slot`.
#pragma once

#include "support/common.h"
#include "support/id.h"
#include "support/symbol.h"

#include <variant>

namespace glen::lower {

using ValueId = Id<struct ValueTag>;
using BlockId = Id<struct LoweredBlockTag>;
using FunctionId = Id<struct LoweredFunctionTag>;
using DataId = Id<struct DataTag>;
using AliasClassId = Id<struct AliasClassTag>;
using ScopeId = Id<struct ScopeTag>;
using ScopeListId = Id<struct ScopeListTag>;
using PositionId = Id<struct PositionTag>;
using VariableId = Id<struct VariableTag>;

/// What fits a register: a number, an address, or a vector of numbers.
struct Scalar {
  enum class Kind : uint8_t { Void, Integer, Float, Pointer };

  static constexpr Scalar integer(unsigned width) {
    return {Kind::Integer, static_cast<uint8_t>(width)};
  }

  bool operator==(const Scalar&) const = default;
  bool isVector() const { return lanes > 0; }
  Scalar lane() const { return {kind, bits}; }
  Scalar withBits(unsigned width) const { return {kind, static_cast<uint8_t>(width), lanes}; }
  /// A `bool` is one bit in a register and one byte in memory.
  Scalar stored() const { return bits == 1 ? withBits(8) : *this; }
  uint64_t bytes() const { return uint64_t{stored().bits} / 8 * std::max<uint8_t>(lanes, 1); }

  Kind kind = Kind::Void;
  uint8_t bits = 0;
  /// Zero unless it is a vector.
  uint8_t lanes = 0;
};

/// Such as `i32`, `ptr` or `f32x4`.
std::string nameOf(Scalar scalar);

inline constexpr Scalar Void;
inline constexpr Scalar Bool = Scalar::integer(1);
inline constexpr Scalar I8 = Scalar::integer(8);
inline constexpr Scalar I16 = Scalar::integer(16);
inline constexpr Scalar I32 = Scalar::integer(32);
inline constexpr Scalar I64 = Scalar::integer(64);
inline constexpr Scalar F64{Scalar::Kind::Float, 64};
inline constexpr Scalar Pointer{Scalar::Kind::Pointer, 64};

enum class BinaryOp : uint8_t {
#define GLEN_BINARY(Name, text) Name,
#include "lower/operations.def"
};

enum class Comparison : uint8_t {
#define GLEN_COMPARISON(Name, text) Name,
#include "lower/operations.def"
};

enum class CastKind : uint8_t {
#define GLEN_CAST(Name, text) Name,
#include "lower/operations.def"
};

enum class IntrinsicKind : uint8_t {
#define GLEN_INTRINSIC(Name, text) Name,
#include "lower/operations.def"
};

/// The overflows that an integer operation is known not to have.
struct NoWrap {
  bool asUnsigned = false;
  bool asSigned = false;
};
inline constexpr NoWrap NeverWraps{.asUnsigned = true, .asSigned = true};

/// What is known of a load or a store.
struct Access {
  enum class Range : uint8_t { Any, NotNegative, ZeroOrOne };

  uint8_t alignment = 1;
  Range range = Range::Any;
  /// Absent for an access that may meet any other.
  AliasClassId aliasClass;
  /// The scopes in which what it loads is frozen.
  ScopeListId frozenIn;
  /// For the load of an address, how many bytes can be read there with no fault.
  uint32_t readableBytes = 0;
  uint8_t targetAlignment = 0;
};

// Values that take no code.

struct Argument {
  uint32_t position;
};

/// An integer in each lane, or the address 0.
struct IntegerConstant {
  uint64_t bits;
};

struct FloatConstant {
  double value;
};

struct DataAddress {
  DataId data;
};

struct FunctionAddress {
  FunctionId function;
};

/// Memory that lasts as long as the call.
struct Slot {
  uint64_t bytes;
  uint32_t alignment;
  /// The one scalar that fills it, or else `Void`.
  Scalar contents;
  Symbol name;
};

// Arithmetic.

struct Binary {
  BinaryOp op;
  ValueId left;
  ValueId right;
  NoWrap noWrap;
};

struct Compare {
  Comparison comparison;
  ValueId left;
  ValueId right;
};

struct Cast {
  CastKind kind;
  ValueId value;
};

struct Select {
  ValueId condition;
  ValueId ifTrue;
  ValueId ifFalse;
};

struct Intrinsic {
  IntrinsicKind kind;
  std::array<ValueId, 2> operands;
};

// Memory.

/// Gives `base + index * stride`, where `index` is an `I64`.
struct Offset {
  ValueId base;
  ValueId index;
  uint64_t stride;
  bool isInBounds;
};

/// Clears the bits of an address that are not in `mask`. From then on, `readableBytes` at the
/// result can be read at any time without a fault.
struct MaskAddress {
  ValueId address;
  uint32_t readableBytes;
  uint64_t mask;
};

struct Load {
  ValueId address;
  Access access;
};

struct Store {
  ValueId address;
  ValueId value;
  Access access;
};

struct CopyBytes {
  ValueId target;
  ValueId source;
  ValueId count;
  uint8_t targetAlignment = 1;
  uint8_t sourceAlignment = 1;
  bool mayOverlap = false;
};

struct ZeroBytes {
  ValueId target;
  ValueId count;
  uint8_t alignment;
};

/// Takes memory from the stack, until a `RestoreStack`.
struct GrowStack {
  ValueId count;
  uint8_t alignment;
};

/// From here, no write while the scope is open meets a load that is frozen in it.
struct OpenScope {
  ScopeId scope;
};

// Calls.

/// Gives the callee's result if it has one. With several, each is given by a `CallResult`.
struct Call {
  FunctionId callee;
  /// Set for a call that only loads, and only what is frozen in these scopes.
  ScopeListId frozenIn;
  ArrayRef<ValueId> arguments;
  /// It should be inlined only if that makes the code smaller.
  bool isOffHotPath = false;
  /// If there are any, it writes only these of the memory that was in use before it.
  ArrayRef<AliasClassId> writes;
  /// If set, the address of what is called, for which `callee` only gives the signature.
  ValueId pointer;
};

struct CallResult {
  ValueId call;
  uint32_t position;
};

/// Tells a debugger that a variable now has a value, in `slot`.
struct DeclareVariable {
  VariableId variable;
  ValueId slot;
};

// Control. A block runs from its label to the first of the others.

struct Label {
  BlockId block;
};

struct Jump {
  BlockId target;
};

struct Branch {
  ValueId condition;
  BlockId ifTrue;
  BlockId ifFalse;
  bool isRarelyTrue = false;
};

struct SwitchCase {
  uint32_t value;
  BlockId target;
};

struct Switch {
  /// An `I32`.
  ValueId value;
  BlockId otherwise;
  ArrayRef<SwitchCase> cases;
};

struct Return {
  ArrayRef<ValueId> values;
};

struct Unreachable {};

using Operation =
    std::variant<Argument, IntegerConstant, FloatConstant, DataAddress, FunctionAddress, Slot,
                 Binary, Compare, Cast, Select, Intrinsic, Offset, MaskAddress, Load, Store,
                 CopyBytes, ZeroBytes, GrowStack, OpenScope, Call, CallResult, DeclareVariable,
                 Label, Jump, Branch, Switch, Return, Unreachable>;

/// False for what only names a value, a place in the code or a variable.
inline bool takesCode(const Operation& operation) {
  return std::visit(
      []<typename T>(const T&) {
        return !llvm::is_one_of<T, Argument, IntegerConstant, FloatConstant, DataAddress,
                                FunctionAddress, Slot, DeclareVariable, Label>::value;
      },
      operation);
}

struct Instruction {
  Operation operation;
  Scalar type;
  /// Absent without `-g`, and before a function's first statement.
  PositionId position;
  /// The scopes that are open, whose frozen data it does not write.
  ScopeListId openScopes;
};

} // namespace glen::lower
