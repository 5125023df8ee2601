#include "opt/edit/rename.h"

namespace glen::opt {

ir::Instruction renamed(Arena& arena, ir::Instruction instruction,
                        llvm::function_ref<ir::LocalId(ir::LocalId)> newName) {
  if (instruction.result) instruction.result = newName(instruction.result);
  auto operands = llvm::map_to_vector(instruction.operands, newName);
  instruction.operands = arena.copy(ArrayRef(operands));
  if (!instruction.place.base) return instruction;
  SmallVector<ir::Projection, 4> projections(instruction.place.projections);
  for (ir::Projection& projection : projections)
    if (projection.kind == ir::Projection::Kind::Element)
      projection.index = newName(projection.position()).index;
  instruction.place = {newName(instruction.place.base), arena.copy(ArrayRef(projections))};
  return instruction;
}

} // namespace glen::opt
