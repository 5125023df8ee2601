#include "opt/optimize.h"

#include "opt/effects.h"

namespace glen::opt {

void optimize(mono::Module& module) {
  // Counts come first: a function that no longer drops its lent strings frees nothing.
  for (mono::Instance& function : module.functions)
    if (function.body) removeParameterCounts(module, function);
  for (auto pass : {removeCounts, removeLiveChecks}) {
    Effects effects(module);
    for (mono::Instance& function : module.functions)
      if (function.body) pass(module, function, effects);
  }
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
