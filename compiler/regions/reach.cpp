#include "regions/reach.h"

#include "llvm/ADT/SetVector.h"

namespace glen::regions {

using ir::TypeId;

namespace {

bool namesAny(const ir::RegionAnnotation& regions) {
  return regions.region == word::Any || llvm::is_contained(regions.regionArguments, word::Any) ||
         llvm::any_of(regions.arguments, namesAny);
}

bool hasField(const ir::Nominal& nominal, llvm::function_ref<bool(const ir::Field&)> isWanted) {
  return llvm::any_of(nominal.variants, [&](const ir::Variant& variant) {
    return llvm::any_of(variant.fields, isWanted);
  });
}

} // namespace

bool Reach::hasFieldInAny(TypeId type) {
  auto isInAny = [](const ir::Field& field) { return namesAny(field.type.regions); };
  if (!withFieldInAny_)
    withFieldInAny_ =
        findReaching([&](const ir::Nominal& nominal) { return hasField(nominal, isInAny); });
  return mentionsOneOf(type, *withFieldInAny_);
}

bool Reach::mentionsAny(const ir::AnnotatedType& type) {
  return namesAny(type.regions) || hasFieldInAny(type.id);
}

bool Reach::mentionsAny(const ir::Signature& signature) {
  return llvm::any_of(signature.parameters,
                      [&](const ir::Parameter& parameter) { return mentionsAny(parameter.type); });
}

bool Reach::hasPointerField(TypeId type) {
  auto isPointer = [&](TypeId inner) {
    return llvm::is_contained(
        {ir::TypeKind::Borrow, ir::TypeKind::Weak, ir::TypeKind::Ref, ir::TypeKind::Span},
        types_[inner].kind);
  };
  auto points = [&](const ir::Field& field) { return types_.mentions(field.type.id, isPointer); };
  if (!withPointerField_)
    withPointerField_ =
        findReaching([&](const ir::Nominal& nominal) { return hasField(nominal, points); });
  return mentionsOneOf(type, *withPointerField_);
}

bool Reach::hasDeclaredDrop(TypeId type) {
  if (!withDeclaredDrop_)
    withDeclaredDrop_ = findReaching(
        [](const ir::Nominal& nominal) { return static_cast<bool>(nominal.declaredDrop); });
  return mentionsOneOf(type, *withDeclaredDrop_);
}

bool Reach::mentionsOneOf(TypeId type, const Nominals& nominals) const {
  return types_.mentions(type,
                         [&](TypeId inner) { return nominals.contains(types_[inner].nominal()); });
}

Reach::Nominals Reach::findReaching(llvm::function_ref<bool(const ir::Nominal&)> isWanted) const {
  llvm::SetVector<ir::NominalId> found;
  DenseMap<ir::NominalId, SmallVector<ir::NominalId, 2>> users;
  auto addUse = [&](TypeId used, ir::NominalId user) {
    types_.mentions(used, [&](TypeId inner) {
      if (types_[inner].nominal()) users[types_[inner].nominal()].push_back(user);
      return false;
    });
  };
  for (ir::NominalId id : types_.nominals.ids()) {
    if (isWanted(types_.nominals[id])) found.insert(id);
    for (const ir::Variant& variant : types_.nominals[id].variants)
      for (const ir::Field& field : variant.fields) addUse(field.type.id, id);
  }
  for (const auto& [type, impls] : program_.impls)
    for (const ir::Impl& impl : impls) addUse(impl.type, types_[impl.interface].nominal());
  for (size_t next = 0; next < found.size(); ++next) found.insert_range(users.lookup(found[next]));
  return {found.begin(), found.end()};
}

} // namespace glen::regions
