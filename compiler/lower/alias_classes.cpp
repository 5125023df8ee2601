#include "lower/alias_classes.h"

namespace glen::lower {

AliasClasses::AliasClasses(Module& module, ir::Types& types)
    : classes_(module.aliasClasses), types_(types) {
  [[maybe_unused]] std::array roots{classes_.add({HeaderClassName}),
                                    classes_.add({ValueClassName})};
  assert(roots[0] == HeaderClass && roots[1] == ValueClass);
  hidden_ = {classes_.add({"generation", HeaderClass}),
             classes_.add({"type", HeaderClass}),
             classes_.add({"length", HeaderClass}),
             classes_.add({"capacity", HeaderClass}),
             classes_.add({"count"}),
             classes_.add({"heap"}),
             classes_.add({"loan"})};
}

AliasClasses::ScalarKey AliasClasses::keyOf(const Leaf& leaf) {
  return leaf.isInEnum ? 0 : (unsigned{llvm::to_underlying(leaf.type.kind)} << 8) | leaf.type.bits;
}

void AliasClasses::allowPunning(ir::TypeId type, Representations& representations) {
  if (!punnedTypes_.insert(type).second) return;
  const Representation& representation = representations.of(type);
  if (types_.is(type, ir::NominalKind::Enum)) punned_.insert(keyOf({.isInEnum = true}));
  for (const Leaf& leaf : representation.leaves) punned_.insert(keyOf(leaf));
  if (representation.isInMemory)
    for (ir::TypeId part : types_.parts(type)) allowPunning(part, representations);
}

AliasClassId AliasClasses::of(Hidden field, ir::TypeId array) {
  if (!array || !types_.is(array, ir::TypeKind::Array)) return of(field);
  AliasClassId& known = headers_[{llvm::to_underlying(field), array}];
  if (!known)
    known = classes_.add(
        {format("{0} of {1}", classes_[of(field)].name, types_.name(array)), of(field)});
  return known;
}

SmallVector<AliasClassId, 8> AliasClasses::ofArray(ir::TypeId array,
                                                   Representations& representations) {
  llvm::SmallSetVector<AliasClassId, 8> all;
  all.insert(of(Hidden::Length, array));
  all.insert(of(Hidden::Capacity, array));
  const Representation& element = representations.of(types_[array].element());
  if (element.isInMemory) all.insert(ValueClass);
  for (const Leaf& leaf : element.leaves) all.insert(of(leaf, {array}));
  return all.takeVector();
}

AliasClassId AliasClasses::ofScalar(const Leaf& leaf) {
  AliasClassId& known = scalars_[keyOf(leaf)];
  if (!known) known = classes_.add({leaf.isInEnum ? "enum" : nameOf(leaf.type.lane()), ValueClass});
  return known;
}

AliasClassId AliasClasses::of(const Leaf& leaf, Container container) {
  if (leaf.overlaysObjects) return ValueClass;
  if (leaf.container.type) container = leaf.container;
  if (!container.type) return punned_.contains(keyOf(leaf)) ? ValueClass : ofScalar(leaf);
  AliasClassId& known = contained_[{keyOf(leaf), container.type, container.field}];
  if (known) return known;
  std::string name = types_.name(container.type);
  if (!types_.is(container.type, ir::TypeKind::Array)) name += format(".{0}", container.field);
  return known = classes_.add({name, ofScalar(leaf)});
}

} // namespace glen::lower
