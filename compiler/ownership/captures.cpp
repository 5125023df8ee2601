// A lambda holds a borrow of each variable that it names, or a reference to the `SharedLocal` cell
// of one that is assigned or passed by `ref`.
#include "ownership/captures.h"

namespace glen::ownership {
namespace {

/// Null if a lambda may have a field of this type.
const char* whyNotCaptured(ir::Program& program, ir::TypeId field) {
  ir::Types& types = program.types;
  ir::TypeId held = types.unborrowed(field);
  bool isShared = types[held].nominal() == program.sharedLocal;
  ir::TypeId type = isShared ? types[held].element() : held;
  if (types[type].isRef() && types.isView(types[type].element())) return "it is a `ref` to a view";
  if (isShared && types.isView(type)) return "it is a view that is assigned, or passed by `ref`";
  if (isShared && types.isLinear(type)) return "it is linear, and is assigned or passed by `ref`";
  return types.is(type, ir::TypeKind::Isolate) ? "it is an isolate" : nullptr;
}

} // namespace

bool checkCaptures(ir::Program& program, const ir::Function& function, Diagnostics& diagnostics) {
  size_t errorsBefore = diagnostics.count();
  for (const ir::Block& block : function.body->blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.op != ir::Op::Construct) continue;
      const ir::Nominal* made =
          program.types.nominalOf(function.body->locals[instruction.result].type);
      if (!made || made->kind != ir::NominalKind::Lambda || made->isParallelBody) continue;
      for (const ir::Field& field : made->variants.front().fields) {
        const char* reason = whyNotCaptured(program, field.type.id);
        if (!reason) continue;
        diagnostics
            .error(ErrorKind::EscapeCapture, made->location,
                   format("this lambda cannot capture `{0}`: {1}", field.name, reason))
            .note(field.location, "it is declared here");
      }
    }
  }
  return diagnostics.count() == errorsBefore;
}

} // namespace glen::ownership
