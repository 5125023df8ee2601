#pragma once

#include "ir/types.h"

namespace glen::ir {

/// What stdlib/core/isolates.glen declares. The functions have bodies if the program needs them.
struct IsolateSupport {
  NominalId isolated;
  NominalId openState;
  FunctionId newState;
  FunctionId open;
  FunctionId close;
};

/// A whole program in generic form. Sema makes it, and ownership and regions refine it.
struct Program {
  const Generics* addGenerics(Generics value) { return &generics.emplace_back(std::move(value)); }
  bool isLibrary(const Declaration& declaration) const {
    return packages[declaration.package].isLibrary;
  }

  /// The signature of what `callee` names in `caller`, in terms of its own generics.
  const Signature& signatureOf(const Callee& callee, const Function& caller) const {
    return callee.function ? functions[callee.function].signature
                           : caller.generics->bounds[callee.bound].signature;
  }

  /// An impl, with the arguments of its type parameters.
  struct ImplMatch {
    const Impl* impl = nullptr;
    SmallVector<TypeId, 2> arguments;
    /// The interface, with those arguments in place.
    TypeId interface;
  };

  /// The impls that apply to the struct `type`. `wanted`, which may be absent, is an interface
  /// that supplies the arguments which `type` does not.
  SmallVector<ImplMatch, 1> implsOf(TypeId type, TypeId wanted = {});
  /// The impl by which `type` implements exactly `interface`, if there is one.
  std::optional<ImplMatch> findImpl(TypeId type, TypeId interface);

  /// The struct that `impl` makes an `interface`, if it does and the interface decides which.
  TypeId instanceFor(const Impl& impl, TypeId interface);

  Arena arena;
  Types types;
  IdVector<PackageId, Package> packages;
  std::deque<Generics> generics;
  StableVector<FunctionId, Function> functions;
  StableVector<GlobalId, Global> globals;
  /// By the struct that implements.
  DenseMap<NominalId, std::vector<Impl>> impls;
  /// The library's cell for a variable that is shared with a lambda.
  NominalId sharedLocal;
  IsolateSupport isolates;
  /// Calls `main` and gives the exit status. Absent if there is no `main`.
  FunctionId entry;
  /// The `test` blocks, in source order.
  std::vector<FunctionId> tests;
};

} // namespace glen::ir
