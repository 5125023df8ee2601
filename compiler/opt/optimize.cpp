#include "opt/optimize.h"

#include "opt/effects.h"

namespace glen::opt {

void optimize(mono::Module& module) {
  // Counts come first: a function that no longer drops its lent strings frees nothing.
  for (ir::FunctionId id : module.functions.ids())
    if (module.functions[id].body) removeParameterCounts(module, id);
  Effects withCounts(module);
  for (ir::FunctionId id : module.functions.ids())
    if (module.functions[id].body) removeCounts(module, id, withCounts);
  Effects withoutCounts(module);
  removeLiveChecks(module, withoutCounts);
}

IdVector<ir::LocalId, bool> findExposedLocals(ir::Types& types, const ir::Body& body) {
  IdVector<ir::LocalId, bool> isExposed(body.locals.size(), false);
  for (const ir::Block& block : body.blocks)
    for (const ir::Instruction& instruction : block.instructions)
      if (instruction.op == ir::Op::RefOf && !types.isIndirect(instruction.place, body))
        isExposed[instruction.place.base] = true;
  return isExposed;
}

} // namespace glen::opt
