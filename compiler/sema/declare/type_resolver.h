// Turns the syntax of types into types.
#pragma once

#include "sema/context.h"

namespace glen::sema {

class TypeResolver {
public:
  /// The generics that are in scope, which must outlive the resolver.
  TypeResolver(Context& context, FileId file, const ir::Generics& generics)
      : context_(context), types_(context.types), file_(file), generics_(generics) {}

  /// Until every field is known, nothing can be asked about a type. A provisional resolver asks
  /// nothing, so it neither validates types nor simplifies `&T`.
  void makeProvisional() { isProvisional_ = true; }

  /// Resolves the type of a value.
  ir::AnnotatedType resolve(Node node);
  /// Resolves the type of a parameter, result, field or local, which may be a `ref`.
  ir::AnnotatedType resolveDeclared(Node node);
  /// Resolves a type argument, which may be an integer.
  ir::AnnotatedType resolveArgument(Node node);
  /// Resolves an integer constant, or an `N Int` parameter.
  TypeId resolveSize(Node node);

  /// The type parameter in scope with this name, if any.
  TypeId findParameter(Symbol name) const;
  /// As `findParameter`, for a name that is written.
  TypeId useParameter(Node name) const;
  /// The struct, enum or interface that a `NamedType` names, if any.
  NominalId findNominal(Node node) const;
  /// The same, or the declared type behind an alias of that name.
  NominalId findNominalOrAlias(Node node) const;
  /// The type that `node` stands for, if it is the name of a `type`. It is no `NamedType` in a
  /// call.
  TypeId findAliased(Node node, const Viewpoint& from);
  /// Reports what is wrong with an alias whatever its arguments are.
  static void checkAlias(Context& context, AliasId id);
  /// Reports a region that is not in scope.
  Symbol resolveRegion(Node node);

  /// Whether a parameter or result of this type is checked when it crosses a call.
  static bool declaresLive(Node node, const ir::Type& type);
  /// Whether `node`, which resolves to `type`, is a `&` that has vanished before a copyable type.
  static bool disguisesCopy(Node node, const ir::Type& type);

private:
  ir::AnnotatedType resolveNamed(Node node);
  ir::AnnotatedType resolveNominal(Node node, NominalId id);
  ir::AnnotatedType resolveAlias(Node node, AliasId id);
  ir::AnnotatedType expand(Alias& alias, ArrayRef<ir::AnnotatedType> arguments, Location location);
  ir::AnnotatedType resolveFunctionType(Node node);
  ir::AnnotatedType composeCFunction(ArrayRef<ir::AnnotatedType> parts, Location location);
  ir::AnnotatedType resolveBuiltinGeneric(Node node, TypeKind kind);
  ir::AnnotatedType resolveWrapper(Node node, TypeKind kind);
  ir::AnnotatedType compose(TypeKind kind, ArrayRef<ir::AnnotatedType> arguments, Location location,
                            uint32_t payload = 0);
  ir::AnnotatedType fail(ErrorKind kind, Location location, std::string message);

  Context& context_;
  ir::Types& types_;
  FileId file_;
  const ir::Generics& generics_;
  bool isProvisional_ = false;
  /// What the parameters of the alias that is being expanded stand for.
  llvm::SmallDenseMap<Symbol, ir::AnnotatedType, 2> aliasArguments_;
};

} // namespace glen::sema
