#include "ownership/ownership.h"

namespace glen::ownership {

void check(ir::Program& program, Diagnostics& diagnostics) {
  for (ir::FunctionId id : program.functions.ids()) {
    if (!program.functions[id].body) continue;
    checkEscapes(program, program.functions[id], diagnostics);
    insertDrops(program, id, diagnostics);
  }
}

} // namespace glen::ownership
