// What a program declares: generics, types, functions and constants.
#pragma once

#include "ir/body.h"

namespace glen::ir {

struct Package {
  /// With dots between its folders. The program's own package is `main`.
  std::string name;
  bool isLibrary = false;
};

/// What every declaration has.
struct Declaration {
  Symbol name;
  Location location;
  PackageId package;
  bool isPrivate = false;
};

/// What a generic body may assume of a type argument, and what it must put up with.
struct Promises {
  bool isCopy : 1 = false;
  bool isImm : 1 = false;
  bool isPlain : 1 = false;
  bool isLocal : 1 = false;
  bool isSend : 1 = false;
  bool isNumber : 1 = false;
  bool isInteger : 1 = false;
  bool isFloating : 1 = false;
  bool allowsRef : 1 = false;
  bool allowsLinear : 1 = false;
};

struct TypeParameter {
  Symbol name;
  Location location;
  /// Whether it is `N Int`.
  bool isSize = false;
  Promises promises;
};

struct RegionParameter {
  Symbol name;
  Location location;
  Permission permission = Permission::ReadOnly;
};

struct Parameter {
  Symbol name;
  Location location;
  AnnotatedType type;
  bool isScoped = false;
  /// It is declared `&X`, `ref` or a span, so the caller checks that it is not stale.
  bool isLive = false;
  /// It is declared `&X` of a copyable `X`, so it is a copy that looks like a reference.
  bool isDisguisedCopy = false;
  /// Gives the argument of a call that omits it. It has its function's generics, and no parameters.
  FunctionId defaultValue;
};

struct Signature {
  std::vector<Parameter> parameters;
  AnnotatedType result{VoidType, {}};
  /// As `Parameter::isLive`; the callee checks it.
  bool isResultLive = false;
  bool isPure = false;
};

struct Bound {
  Symbol name;
  Location location;
  Signature signature;
  /// The type whose own bound this is, if any. It is then met where that type is declared.
  NominalId origin;
  /// The region of what the signature leaves unannotated, if not the default one.
  Symbol ambientRegion;
};

struct InterfaceBound {
  TypeId type;
  TypeId interface;
};

struct Generics {
  bool empty() const { return parameters.empty() && bounds.empty(); }

  SmallVector<TypeId, 2> parameters;
  std::vector<RegionParameter> regions;
  IdVector<BoundId, Bound> bounds;
  std::vector<InterfaceBound> interfaces;
};

struct Field {
  Symbol name;
  Location location;
  AnnotatedType type;
  bool isSettable = false;
  bool isPrivate = false;
};

struct Variant {
  Symbol name;
  std::vector<Field> fields;
  FunctionId constructor;
  /// In an enum with values, extended to 64 bits as its type is.
  uint64_t value = 0;
};

enum class NominalKind : uint8_t {
  Object,
  InlineStruct,
  RefStruct,
  Enum,
  /// Its fields are its captures, and its type arguments are those of the enclosing function.
  Lambda,
  Interface,
  SharedInterface,
};

struct Nominal : Declaration {
  bool isInterface() const { return kind >= NominalKind::Interface; }
  bool isInline() const { return kind != NominalKind::Object && !isInterface(); }

  NominalKind kind = NominalKind::Object;
  const Generics* generics = nullptr;
  /// The type with its own parameters as arguments.
  TypeId self;
  /// A struct or a lambda has one, and an interface has none.
  std::vector<Variant> variants;
  bool isImm = false;
  bool isPacked = false;
  /// Its fields are all at one address.
  bool isUnion = false;
  /// What `#!Align` asks for.
  uint32_t leastAlignment = 1;
  bool isSealed = false;
  bool isNoSend = false;
  /// To discard a value of it would hide a failure, or wait for a task.
  bool mustBeUsed = false;
  /// It stands for `extern func(A, B) R`. Its argument is `*(A, B, R)`, which has no regions.
  bool isCFunction = false;
  /// It is the lambda of a parallel loop, which ends before the statement that makes it does.
  bool isParallelBody = false;
  /// An interface that stands for `func(A, B) R`, whose arguments are `A`, `B` and `R`.
  bool isFunctionType = false;
  bool isPureFunctionType = false;
  /// An object that holds what a lambda captures, so that the lambda can implement an interface.
  bool isClosure = false;
  /// The integer type of an enum's values, if it has any.
  TypeId valueType;
  /// The functions that `#!Derive` names.
  SmallVector<Symbol, 0> derived;
  /// It is linear whatever its arguments are.
  bool isLinear = false;
  /// For each type parameter, whether a linear argument makes the type linear.
  SmallVector<bool, 2> dropsParameter;
  FunctionId declaredDrop;
  /// Calls `declaredDrop`, with this type's generics.
  FunctionId dropAdapter;
  std::vector<FunctionId> methods;
};

struct Impl {
  Location location;
  PackageId package;
  const Generics* generics = nullptr;
  TypeId type;
  TypeId interface;
  /// For each method of the interface, an adapter with its signature that calls the override.
  /// Its type parameters start with the impl's, and its bounds with the struct's.
  std::vector<FunctionId> overrides;
};

enum class FunctionKind : uint8_t {
  Ordinary,
  Test,
  /// Computes a constant.
  Initializer,

  // These have no body.
  Extern,
  Builtin,
  Constructor,
  Virtual,

  /// Calls an override or a declared drop, for any instance of its type.
  Bridge,
  /// The body of a lambda, as its closure's override. It takes the interface.
  Closure,

  // These share the generics of the function that they stand in, or have none.
  Lambda,
  /// Has the signature of a bound, and calls what meets it.
  Adapter,
  /// A function that is generated for a type, such as its `==`.
  Derived,
};

enum class Inlining : uint8_t { Default, Always, Never };

/// What the optimizer knows of a function of the library, by an attribute of the same name.
enum class Role : uint8_t {
  None,
  /// It takes a span and a callable, and gives the list of the results for each element in turn.
  /// The first call in its one loop is of the callable.
  Maps,
  /// The same, but the list has the elements whose result was true.
  Filters,
  /// It takes a `ref` to an array, and may free that and put a larger one in its place.
  Grows,
  /// It tells the user how much room a list has.
  ShowsCapacity,
};

enum class Builtin : uint8_t {
  None,
#define GLEN_BUILTIN(Name, text) Name,
#include "ir/builtins.def"
};

/// All of a function but its body.
struct Prototype : Declaration {
  bool isNested() const { return kind >= FunctionKind::Lambda; }
  bool isStageOfChain() const { return role == Role::Maps || role == Role::Filters; }

  FunctionKind kind = FunctionKind::Ordinary;
  const Generics* generics = nullptr;
  Signature signature;
  Inlining inlining = Inlining::Default;
  Builtin builtin = Builtin::None;
  Role role = Role::None;
  /// It is seldom called, so its calls are laid out apart from the code around them.
  bool isCold = false;
  bool isUnsafe = false;
  bool isExported = false;
  /// An extern that frees nothing, and touches Glen's memory only through its arguments.
  bool isSealed = false;
  /// A sealed extern that always returns, does no I/O, and changes nothing that a program can read.
  bool isQuiet = false;
  /// Set by erasure, in place of the signature's `isPure`: it writes nothing that it did not make.
  bool wasPure = false;
  /// A lambda that is the body of a parallel loop.
  bool isParallelBody = false;
  /// The C name of an extern.
  Symbol linkName;
  /// For a variadic extern, how many parameters it declares. Each call with more gets an extern of
  /// its own, which has them all.
  std::optional<uint32_t> fixedParameters;
  /// An extern that calls the C function which its first argument points to.
  bool callsPointer = false;
  /// Its body, or that of one of its lambdas, has an `unsafe` block.
  bool hasUnsafeBlock = false;

  /// What a constructor makes, or the interface of a virtual function.
  NominalId nominal;
  /// A constructor's variant, or a virtual function's position among the methods.
  uint32_t position = 0;
  uint32_t virtualParameter = 0;
  /// The function that a nested one stands in, unless it needs nothing from it.
  FunctionId enclosing;
  /// The call that an adapter makes, if it does nothing else but convert.
  const Callee* forwardsTo = nullptr;
};

/// The interface's function that a bridge or a closure stands for.
struct Overridden {
  FunctionId method;
  /// For each of the method's type parameters. One that the interface leaves open is itself.
  ArrayRef<TypeId> typeArguments;
};

struct Function : Prototype {
  Overridden overridden;
  /// Absent where there is none, where it has errors, and in library code that is not reached.
  std::optional<Body> body;
};

/// A `const` that is computed before `main`.
struct Global : Declaration {
  TypeId type;
  FunctionId initializer;
};

} // namespace glen::ir
