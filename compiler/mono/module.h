// The program after instantiation: every type is concrete, and every call names its function.
#pragma once

#include "ir/program.h"
#include "support/diagnostics.h"

#include "mono/placement.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallBitVector.h"

namespace glen::mono {

/// A parameter that can be copied is lent: the caller keeps it alive until the call returns.
/// The callee takes over any other. Builtins that store a value take it over in either case.
struct Instance : ir::Function {
  /// Readable, and unique in the module.
  std::string symbol;
  SmallVector<ir::TypeId, 2> typeArguments;
  /// Its traps are reported at its caller's position, which it takes as a hidden argument.
  bool usesCallerSite = false;
  /// For a function of the library or a generated one, the call in the user's code that led to it.
  Location usersCall;
  /// The parameters of which it keeps no pointer, in memory or in its result, once it has returned.
  /// It is empty unless the module is optimized.
  llvm::SmallBitVector borrowedParameters;
  /// For a virtual function, each struct with its override. For a builtin, what meets its bound.
  SmallVector<std::pair<ir::TypeId, ir::FunctionId>, 0> targets;
};

/// What follows the name of a function that only passes a call on, such as `#adapter`.
StringRef roleOf(ir::FunctionKind kind);

/// Whether a builtin takes over the value that it is given.
bool storesItsValue(ir::Builtin builtin);

struct Module {
  struct Global {
    ir::GlobalId id;
    ir::FunctionId initializer;
  };

  explicit Module(ir::Program& program)
      : program(program), types(program.types), placements(types) {}

  ir::Program& program;
  ir::Types& types;
  /// Function ids in their bodies index this, and not the program's functions.
  StableVector<ir::FunctionId, Instance> functions;
  ir::FunctionId entry;
  /// In the order in which they must be computed.
  std::vector<Global> globals;
  /// The declared types of which a value can exist, each with its declared drop if it has one.
  llvm::MapVector<ir::TypeId, ir::FunctionId> constructed;
  /// For each interface, the structs that are converted to it.
  DenseMap<ir::TypeId, llvm::SmallSetVector<ir::TypeId, 4>> implementers;
  /// Whether some local or temporary has the type. It may be shorter than the list of types.
  IdVector<ir::TypeId, uint8_t> isHeld;
  /// The element types of the views that the user's code makes of raw memory, or gets from C.
  /// Such a view may show memory that has another type too.
  llvm::SmallSetVector<ir::TypeId, 2> punnedTypes;
  /// The element types of the views that are cast to or from another type. They are punned too.
  llvm::SmallSetVector<ir::TypeId, 2> castTypes;
  /// The element types of the views of foreign memory, each with the object that it is tied to.
  llvm::SmallSetVector<std::pair<ir::TypeId, ir::TypeId>, 2> tiedViews;
  /// The array types that a parallel loop may mark as its own.
  llvm::SmallSetVector<ir::TypeId, 2> lentArrays;
  /// The array types of which some lie in a frame, and so are not to be freed.
  DenseSet<ir::TypeId> framedArrays;
  Placements placements;
  bool usesThreads = false;
  bool readsErrno = false;
};

/// Instantiates what `main`, the exported functions and the constants reach.
/// The program must have no errors, and no regions. Its functions may be left with empty bodies.
std::unique_ptr<Module> instantiate(ir::Program& program, Diagnostics& diagnostics);

/// Gives each instance its symbol.
void nameInstances(Module& module);

/// Adds to `Module::punnedTypes` for one of the user's functions. The library views raw memory only
/// as the type that it has.
void notePunnedTypes(Module& module, const Instance& function, const ir::Body& body);
/// Adds the rest of `Module::punnedTypes`, and fills in `castTypes` and `tiedViews`.
void noteTypesPunnedByBuiltins(Module& module);

/// Fills in `Module::lentArrays`, and adds a `CheckUnlent` wherever the iterations of a loop that
/// writes could reach its array.
void guardLentArrays(Module& module);

/// `whole`, and the types of all that a value of it can own, at any depth.
llvm::SmallSetVector<ir::TypeId, 16> ownedTypes(const Module& module, ir::TypeId whole);

/// Reports a `#!NoSend` struct that generic code has hidden in what is sent. The region
/// checker sees all the others.
void checkSentTypes(const Module& module, Diagnostics& diagnostics);

/// Sorts the globals so that each comes after those that its initializer can read.
void orderGlobals(Module& module, Diagnostics& diagnostics);

} // namespace glen::mono
