#include "mono/module.h"

namespace glen::mono {
namespace {

/// Whether `instruction` gives a view of memory whose type the compiler cannot know.
bool viewsRawMemory(const Module& module, const ir::Instruction& instruction,
                    const ir::Body& body) {
  if (instruction.op == ir::Op::RefOf)
    return module.types.is(body.locals[instruction.place.base].type, ir::TypeKind::Pointer);
  if (instruction.op != ir::Op::Call) return false;
  const Instance& callee = module.functions[instruction.detail.callee().function];
  return callee.builtin == ir::Builtin::SpanOfPointer || callee.kind == ir::FunctionKind::Extern;
}

} // namespace

void findPunnedTypes(Module& module) {
  auto note = [&](ir::TypeId type) {
    const ir::Type& view = module.types[type];
    if (view.isRef() || view.isSpan()) module.punnedTypes.insert(view.element());
  };
  // The library views raw memory only as the type that it has.
  for (const Instance& function : module.functions) {
    if (!function.body || module.program.isLibrary(function)) continue;
    for (const ir::Parameter& parameter : function.signature.parameters)
      if (function.isExported) note(parameter.type.id);
    for (const ir::Block& block : function.body->blocks)
      for (const ir::Instruction& instruction : block.instructions)
        if (viewsRawMemory(module, instruction, *function.body))
          note(function.body->locals[instruction.result].type);
  }
}

} // namespace glen::mono
