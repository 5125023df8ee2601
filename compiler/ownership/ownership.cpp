#include "ownership/ownership.h"

#include "ownership/captures.h"
#include "ownership/reachability.h"
#include "support/internal_error.h"

namespace glen::ownership {

void check(ir::Program& program, Diagnostics& diagnostics) {
  Reachability reachability(program.types);
  for (ir::FunctionId id : program.functions.ids()) {
    if (!program.functions[id].body || program.types.isFull()) continue;
    WorkingOn working(program.functions[id].location);
    // Every later check would only say the same in other words.
    if (!checkCaptures(program, program.functions[id], diagnostics)) {
      program.functions[id].body.reset();
      continue;
    }
    insertDrops(program, id, diagnostics);
    checkEscapes(program, program.functions[id], diagnostics);
    if (diagnostics.empty() && !program.isLibrary(program.functions[id]))
      warnOfStaleReferences(program, program.functions[id], reachability, diagnostics);
  }
}

} // namespace glen::ownership
