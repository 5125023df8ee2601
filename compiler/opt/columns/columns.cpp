#include "opt/columns/columns.h"

namespace glen::opt {
namespace {

using ir::TypeId;

/// A smaller element shares its cache line with the next, and a loop uses most of that anyway.
constexpr unsigned FewestScalars = 8;
/// Each candidate takes a walk over the program.
constexpr size_t MostCandidates = 32;

bool isCandidate(mono::Module& module, TypeId array) {
  ir::Types& types = module.types;
  if (!module.isHeld[array] || !types.is(array, ir::TypeKind::Array) ||
      module.placements.isChecked(array))
    return false;
  TypeId object = types[array].element();
  if (!module.placements.isValue(object)) return false;
  unsigned scalars = 0;
  for (TypeId field : types.fields(object)) scalars += countScalars(types, field);
  return scalars >= FewestScalars;
}

} // namespace

unsigned countScalars(ir::Types& types, TypeId type) {
  if (type == ir::StrType) return 2;
  if (types.isHandle(type)) return 1;
  unsigned count = types.is(type, ir::NominalKind::Enum) ? 1 : 0;
  for (TypeId part : types.parts(type)) count += countScalars(types, part);
  return std::max(count, 1U);
}

void chooseColumns(mono::Module& module, const mono::CallGraph& graph, const TypeReach& reach) {
  auto arrays = llvm::filter_to_vector(module.isHeld.ids(),
                                       [&](TypeId type) { return isCandidate(module, type); });
  if (arrays.empty()) return;
  ReachedFunctions reached = findReachedFunctions(module, graph);
  for (TypeId array : ArrayRef(arrays).take_front(MostCandidates)) {
    TypeId object = module.types[array].element();
    if (canLieInColumns(module, reach, reached, object) &&
        gainsFromColumns(module, graph, reached, object))
      module.placements.chooseColumns(object);
  }
}

} // namespace glen::opt
