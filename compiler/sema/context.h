// What the parts of sema share while they check one program.
#pragma once

#include "sema/calls/overload_index.h"

#include <map>

namespace glen::sema {

using ir::FunctionId;
using ir::NominalId;
using ir::TypeId;
using ir::TypeKind;
using syntax::Node;
using syntax::NodeFlag;
using syntax::NodeKind;

using ConstId = Id<struct ConstTag>;

enum class Progress : uint8_t { NotStarted, Started, Finished };

struct TypedInteger {
  TypeId type;
  /// Extended to 64 bits as its type is.
  uint64_t bits = 0;
};

/// A `const`, which is checked when it is first named.
struct Const {
  const syntax::ConstDeclaration* syntax = nullptr;
  FileId file;
  Progress progress = Progress::NotStarted;
  TypeId type = ir::ErrorType;
  /// Its value if that is known now, and otherwise the global that will hold it.
  const ir::Constant* value = nullptr;
  ir::GlobalId global;
  /// What `evaluate` has made of it, which may be needed before any body can be checked.
  bool isEvaluated = false;
  std::optional<TypedInteger> integer;
};

using AliasId = Id<struct AliasTag>;

/// A `type`, which is expanded wherever it is named.
struct Alias {
  /// The declared type that it stands for, if it stands for one.
  NominalId nominal(const ir::Types& types) const {
    return expansions.empty() ? NominalId() : types[expansions.begin()->second.id].nominal();
  }

  const syntax::AliasDeclaration* syntax = nullptr;
  FileId file;
  bool isBeingExpanded = false;
  /// Its error has been reported.
  bool isBroken = false;
  /// By its arguments, and whether it is provisional. Without these, aliases that name another
  /// twice would take exponential time.
  std::map<SmallVector<uint32_t, 3>, ir::AnnotatedType> expansions;
};

struct TypeSource {
  const syntax::TypeDeclaration* syntax = nullptr;
  FileId file;
  ir::Generics* generics = nullptr;
};

struct FunctionSource {
  const syntax::FunctionDeclaration* syntax = nullptr;
  FileId file;
  /// Set in place of `syntax` for the function that gives a default.
  Node value;
  /// Its body is checked, or is waiting to be.
  bool isQueued = false;
  /// Something other than its own body names it.
  bool isUsed = false;
};

/// The library's types that the language itself uses.
struct LibraryTypes {
  NominalId list;
  NominalId opt;
  NominalId result;
  NominalId range;
  NominalId sharedLocal;
  NominalId inclusiveRange;
  NominalId error;
  NominalId parts;
  NominalId cFunction;
  /// The interfaces of function types, by their number of parameters.
  SmallVector<NominalId, 0> functions;
  SmallVector<NominalId, 0> pureFunctions;
};

struct Context {
  Context(const Input& input, ir::Program& program, Diagnostics& diagnostics)
      : input(input), program(program), types(program.types), diagnostics(diagnostics),
        names(input, diagnostics), overloads(names, program), noGenerics(program.addGenerics({})) {}

  ir::Declaration declaration(syntax::Name name, FileId file, bool isPrivate = false) const {
    return {name.symbol, name.location, input.files[file].package, isPrivate};
  }

  /// Makes sure that a declared function's body gets checked.
  void require(FunctionId id) {
    FunctionSource& source = functionSources.grow(id);
    if ((source.syntax || source.value) && !std::exchange(source.isQueued, true))
      bodiesToCheck.push_back(id);
  }

  /// The library's only function of that name, which must exist.
  FunctionId libraryFunction(StringRef name) const {
    for (const Names::Entry& entry : names.all(Namespace::Function, intern(name)))
      if (names.isInLibrary(entry)) return FunctionId(entry.index);
    llvm::report_fatal_error("the standard library does not declare " + name);
  }

  /// Tells the index that the name at `location` means `entity`.
  void record(Location location, const Entity& entity) const {
    if (index && location && entity.name) index->occurrences.push_back({location, entity});
  }
  bool isAtCursor(Location location) const { return index && index->cursor == location; }

  const Input& input;
  ir::Program& program;
  ir::Types& types;
  Diagnostics& diagnostics;
  Names names;
  OverloadIndex overloads;
  const ir::Generics* noGenerics;
  LibraryTypes library;
  /// Null unless an editor asked.
  Index* index = nullptr;

  IdVector<NominalId, TypeSource> typeSources;
  IdVector<FunctionId, FunctionSource> functionSources;
  StableVector<ConstId, Const> consts;
  StableVector<AliasId, Alias> aliases;
  /// For each interface, the structs that implement it, in the order of their impls.
  DenseMap<NominalId, SmallVector<NominalId>> implementers;
  std::deque<FunctionId> bodiesToCheck;
  DenseSet<Symbol> variadicNames;

  /// Adapters and derived functions, by all that decides their bodies.
  using GeneratedKey = SmallVector<uint32_t, 12>;
  std::map<GeneratedKey, FunctionId> generated;
  /// How many bounds and constants are waiting for the one in hand.
  unsigned resolutionDepth = 0;
  /// How many constants have been found to have errors.
  unsigned brokenConsts = 0;
};

// The steps of `check`, in order.

/// Declares types and constants, and resolves fields.
void declareTypes(Context& context);
/// Gives the variants of an enum their values, if it has any.
void declareEnumValues(Context& context, NominalId id);
/// Declares functions, constructors and methods, and resolves their signatures.
void declareFunctions(Context& context);
/// Declares impls, then finds their overrides, and the drops of types that declare one.
void declareImpls(Context& context);
/// Reports each function that a type derives and its fields lack.
void checkDerives(Context& context);
/// Checks a constant, unless it has been. `use` is where it is named.
void checkConst(Context& context, ConstId id, Location use);
/// Checks a declared function's body, and gives the function its IR.
void checkBody(Context& context, FunctionId id);
/// Warns of the imports and `priv` functions that nothing needs. All bodies must be checked.
void warnOfUnusedDeclarations(Context& context);
/// Makes the program's entry, if it has a `main`.
void declareEntry(Context& context);
/// Makes an entry that runs the test whose position is the name that the process was started by.
void declareTestEntry(Context& context);

} // namespace glen::sema
