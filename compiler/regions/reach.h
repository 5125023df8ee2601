// What the fields of a type lead to, at any depth and through any implementer of an interface. The
// slots of a type do not show these things.
#pragma once

#include "ir/program.h"

namespace glen::regions {

/// Whether `any'` is written anywhere in a type.
bool namesAny(const ir::RegionAnnotation& regions);

bool hasImpureBound(const ir::Generics& generics);

/// Whether `type` holds values of `parameter`, other than behind a type of one of the `screens`.
bool holdsInTheOpen(const ir::Types& types, ir::TypeId type, ir::TypeId parameter,
                    ArrayRef<ir::TypeKind> screens);

class Reach {
public:
  explicit Reach(ir::Program& program) : program_(program), types_(program.types) {}

  /// Whether a value can reach a field that is annotated with `any'`.
  bool hasFieldInAny(ir::TypeId type);
  /// The same, or the type itself is annotated with it.
  bool mentionsAny(const ir::AnnotatedType& type);
  bool mentionsAny(const ir::Signature& signature);
  /// Whether a value can reach a field that points to data which the value does not own.
  bool hasPointerField(ir::TypeId type);
  /// Whether a value can reach one whose type declares a drop.
  bool hasDeclaredDrop(ir::TypeId type);
  /// Whether a value can reach an interface value or a function value.
  bool hasInterface(ir::TypeId type);
  /// Whether it can reach a struct whose drop or overrides may call a bound that is not pure.
  bool hasStoredBound(ir::TypeId type);
  /// Whether it can reach a callable with a ref struct in its type arguments or its functions'
  /// signatures.
  bool hasCallableWithRefStruct(ir::TypeId type);
  /// Whether it can reach a callable whose functions take something in `any'`, or a field that
  /// names that.
  bool hasCallableTakingAny(ir::TypeId type);
  /// Whether a value may lead to a string, a shared array or a shared interface value.
  bool mayHoldShared(ir::TypeId type);

private:
  using Nominals = DenseSet<ir::NominalId>;
  /// For each declared type, those whose values can lead straight to one of it.
  using Users = DenseMap<ir::NominalId, SmallVector<ir::NominalId, 2>>;

  Nominals findReaching(llvm::function_ref<bool(const ir::Nominal&)> isWanted);
  bool mentionsOneOf(ir::TypeId type, const Nominals& nominals);
  bool hasMethodWith(const ir::Nominal& nominal,
                     llvm::function_ref<bool(const ir::AnnotatedType&)> isWanted) const;
  SmallVector<ir::NominalId> nominalsIn(ir::TypeId type);
  const Users& users();
  void addHiddenArguments(llvm::function_ref<void(ir::TypeId, ir::NominalId)> addUse);

  ir::Program& program_;
  ir::Types& types_;
  // Each is found when it is first needed.
  std::optional<DenseMap<ir::TypeId, SmallVector<ir::NominalId, 1>>> interfacesOfParameters_;
  std::optional<Users> users_;
  std::optional<Nominals> withFieldInAny_;
  std::optional<Nominals> withPointerField_;
  std::optional<Nominals> withDeclaredDrop_;
  std::optional<Nominals> withInterface_;
  std::optional<Nominals> withStoredBound_;
  std::optional<Nominals> withRefStructInCallable_;
  std::optional<Nominals> withAnyInCallable_;
  std::optional<Nominals> withSharedField_;
};

} // namespace glen::regions
