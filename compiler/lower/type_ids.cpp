#include "lower/type_ids.h"

#include "runtime/abi.h"

namespace glen::lower {
namespace {

/// Far from the numbers that count up, and no array's length.
constexpr uint32_t SharedTypeId = UINT32_MAX;

} // namespace

TypeIds::TypeIds(const mono::Module& source, bool checksLeaks) {
  DenseSet<ir::TypeId> dispatched;
  for (const auto& [interface, structs] : source.implementers) dispatched.insert_range(structs);
  for (ir::TypeId type : llvm::make_first_range(source.constructed))
    if (checksLeaks || dispatched.contains(type)) numbered_.push_back(type);
  // The order of declarations, unlike that of first uses, outlasts an edit to a function.
  auto placeOf = [&](ir::TypeId type) { return std::pair(source.types[type].payload, type.index); };
  std::ranges::sort(numbered_, {}, placeOf);
  for (auto [position, type] : llvm::enumerate(numbered_)) positions_[type] = position;
}

uint32_t TypeIds::of(ir::TypeId type) const {
  auto position = positions_.find(type);
  return position == positions_.end() ? SharedTypeId : abi::FirstTypeId + position->second;
}

} // namespace glen::lower
