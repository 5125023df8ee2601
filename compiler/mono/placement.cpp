#include "mono/placement.h"

namespace glen::mono {

bool Placements::holdsValueObject(ir::TypeId type) {
  if (choices_.empty() || types_.isCopyable(type)) return false;
  if (types_.isObject(type)) return isValue(type);
  if (auto known = holders_.find(type); known != holders_.end()) return known->second;
  bool holds =
      llvm::any_of(types_.parts(type), [&](ir::TypeId part) { return holdsValueObject(part); });
  return holders_[type] = holds;
}

} // namespace glen::mono
