#include "sema/calls/nested.h"

namespace glen::sema {
namespace {

/// Whether a nested function with this signature needs the arguments of `generics`.
bool dependsOnGenerics(const ir::Types& types, const ir::Generics& generics,
                       const ir::Signature& signature) {
  if (generics.empty()) return false;
  auto isOpen = [&](const ir::Signature& inner) {
    auto isOpenType = [&](TypeId type) {
      return types.is(type, TypeKind::Parameter) || types.is(type, ir::NominalKind::Lambda);
    };
    return (inner.result.id && types.mentions(inner.result.id, isOpenType)) ||
           llvm::any_of(inner.parameters, [&](const ir::Parameter& parameter) {
             return types.mentions(parameter.type.id, isOpenType);
           });
  };
  auto isClosed = [&](const ir::Bound& bound) { return !isOpen(bound.signature); };
  return isOpen(signature) || llvm::any_of(generics.bounds, isClosed);
}

} // namespace

ir::Function makeNested(BodyChecker& enclosing, ir::FunctionKind kind, syntax::Name name,
                        ir::Signature signature) {
  Context& context = enclosing.context();
  const ir::Generics* generics = enclosing.function().generics;
  ir::Function nested{{context.declaration(name, enclosing.file())}};
  bool isOpen =
      kind == ir::FunctionKind::Lambda || dependsOnGenerics(context.types, *generics, signature);
  nested.kind = kind;
  nested.generics = isOpen ? generics : context.noGenerics;
  if (isOpen)
    nested.enclosing =
        enclosing.function().isNested() ? enclosing.function().enclosing : enclosing.id();
  for (ir::Parameter& parameter : signature.parameters) {
    parameter.name = {};
    parameter.defaultValue = {};
    parameter.location = name.location;
    parameter.type.regions = {};
  }
  signature.result.regions = {};
  signature.isPure = false;
  nested.signature = std::move(signature);
  return nested;
}

Context::GeneratedKey keyOf(const ir::Function& function, FileId file) {
  const ir::Signature& signature = function.signature;
  Context::GeneratedKey key{static_cast<uint32_t>(function.kind),
                            function.name.index,
                            file.index,
                            function.enclosing.index,
                            signature.result.id.index,
                            signature.isResultLive};
  for (const ir::Parameter& parameter : signature.parameters)
    key.append(
        {parameter.type.id.index, parameter.isLive, parameter.isScoped, parameter.isDisguisedCopy});
  return key;
}

} // namespace glen::sema
