#include "sema/declare/impl_overlap.h"

namespace glen::sema {
namespace {

using ir::TypeId;
using ir::TypeKind;

/// Unifies types in which every type parameter is a variable.
class Unifier {
public:
  explicit Unifier(const ir::Types& types) : types_(types) {}

  bool unify(TypeId a, TypeId b) {
    a = resolved(a);
    b = resolved(b);
    if (a == b) return true;
    for (auto [one, other] : {std::pair(a, b), std::pair(b, a)})
      if (isVariable(one) && !occursIn(one, other)) return bindings_.insert({one, other}).second;
    if (types_[a].kind == types_[b].kind && types_[a].payload == types_[b].payload)
      return llvm::equal(types_[a].arguments, types_[b].arguments,
                         [&](TypeId left, TypeId right) { return unify(left, right); });
    for (auto [one, other] : {std::pair(a, b), std::pair(b, a)})
      if (mayVanish(one)) return unify(types_[one].element(), other);
    return false;
  }

private:
  bool isVariable(TypeId type) const { return types_.is(type, TypeKind::Parameter); }

  TypeId resolved(TypeId type) const {
    while (TypeId bound = bindings_.lookup(type)) type = bound;
    return type;
  }

  bool occursIn(TypeId variable, TypeId type) const {
    return types_.mentions(type, [&](TypeId part) {
      TypeId bound = bindings_.lookup(part);
      return part == variable || (bound && occursIn(variable, bound));
    });
  }

  /// `&T` is `T` for a type that is copied.
  bool mayVanish(TypeId type) const {
    return types_.is(type, TypeKind::Borrow) && types_[type].hasParameter &&
           !types_.isObject(resolved(types_[type].element()));
  }

  const ir::Types& types_;
  DenseMap<TypeId, TypeId> bindings_;
};

} // namespace

bool mayCoincide(const ir::Types& types, const ir::Impl& first, const ir::Impl& second) {
  Unifier unifier(types);
  return unifier.unify(first.interface, second.interface) && unifier.unify(first.type, second.type);
}

} // namespace glen::sema
