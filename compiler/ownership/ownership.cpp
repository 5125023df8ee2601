#include "ownership/ownership.h"

#include "support/internal_error.h"

namespace glen::ownership {

void check(ir::Program& program, Diagnostics& diagnostics) {
  for (ir::FunctionId id : program.functions.ids()) {
    if (!program.functions[id].body || program.types.isFull()) continue;
    WorkingOn working(program.functions[id].location);
    checkEscapes(program, program.functions[id], diagnostics);
    insertDrops(program, id, diagnostics);
  }
}

} // namespace glen::ownership
