#include "ownership/reachability.h"

namespace glen::ownership {

Reach Reachability::of(ir::TypeId type, ir::TypeId object) {
  if (types_.traits(type).isImmutable) return {};
  auto known = known_.find({type, object});
  if (known != known_.end()) return known->second;
  return known_[{type, object}] = search(type, object);
}

Reach Reachability::search(ir::TypeId start, ir::TypeId object) {
  // A generic type may own ever larger instances of itself. To give up only loses a warning.
  constexpr size_t MostTypes = 200;
  constexpr Reach Anything{.owns = true, .refers = true};
  Reach reach;
  DenseSet<std::pair<ir::TypeId, unsigned>> seen;
  SmallVector<std::pair<ir::TypeId, bool>> pending{{start, false}};
  while (!pending.empty()) {
    auto [id, isBehindPointer] = pending.pop_back_val();
    if (types_.traits(id).isImmutable || !seen.insert({id, isBehindPointer ? 1 : 0}).second)
      continue;
    const ir::Type& type = types_[id];
    if (seen.size() > MostTypes || type.kind == ir::TypeKind::Parameter ||
        types_.is(id, ir::NominalKind::Interface))
      return Anything;
    if (id == object) (isBehindPointer ? reach.refers : reach.owns) = true;
    bool isPointer = type.kind >= ir::TypeKind::Borrow && type.kind <= ir::TypeKind::ReadOnlySpan;
    if (isPointer || type.kind == ir::TypeKind::Isolate) {
      pending.emplace_back(type.element(), isBehindPointer || isPointer);
      continue;
    }
    for (ir::TypeId part : types_.parts(id)) pending.emplace_back(part, isBehindPointer);
  }
  return reach;
}

} // namespace glen::ownership
