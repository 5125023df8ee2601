// What the fields of a type lead to, at any depth and through any implementer of an interface. The
// slots of a type do not show these things.
#pragma once

#include "ir/program.h"

namespace glen::regions {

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

private:
  using Nominals = DenseSet<ir::NominalId>;

  Nominals findReaching(llvm::function_ref<bool(const ir::Nominal&)> isWanted) const;
  bool mentionsOneOf(ir::TypeId type, const Nominals& nominals) const;

  ir::Program& program_;
  ir::Types& types_;
  // Each is found when it is first needed.
  std::optional<Nominals> withFieldInAny_;
  std::optional<Nominals> withPointerField_;
  std::optional<Nominals> withDeclaredDrop_;
};

} // namespace glen::regions
