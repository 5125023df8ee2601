#include "ownership/ownership.h"

#include "support/internal_error.h"

namespace glen::ownership {

void check(ir::Program& program, Diagnostics& diagnostics) {
  for (ir::FunctionId id : program.functions.ids()) {
    if (!program.functions[id].body || program.types.isFull()) continue;
    WorkingOn working(program.functions[id].location);
    insertDrops(program, id, diagnostics);
    checkEscapes(program, program.functions[id], diagnostics);
  }
}

} // namespace glen::ownership
