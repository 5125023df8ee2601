#include "mono/module.h"

namespace glen::mono {
namespace {

/// Whether `instruction` gives a view of memory whose type the compiler cannot know.
bool viewsRawMemory(Module& module, const ir::Instruction& instruction, const ir::Body& body) {
  if (instruction.op == ir::Op::RefOf) {
    ir::TypeId type = body.locals[instruction.place.base].type;
    return module.types.is(type, ir::TypeKind::Pointer) ||
           module.types.isInUnion(instruction.place, body);
  }
  if (instruction.op != ir::Op::Call) return false;
  const Instance& callee = module.functions[instruction.detail.callee().function];
  return callee.builtin == ir::Builtin::SpanOfPointer || callee.kind == ir::FunctionKind::Extern;
}

void noteBuiltin(Module& module, const Instance& function) {
  auto elementOf = [&](const ir::AnnotatedType& span) { return module.types[span.id].element(); };
  const ir::Signature& signature = function.signature;
  if (function.builtin == ir::Builtin::CastSpan) {
    module.castTypes.insert(elementOf(signature.parameters.front().type));
    module.castTypes.insert(elementOf(signature.result));
  } else if (function.builtin == ir::Builtin::SpanOfOwner) {
    module.tiedViews.insert({elementOf(signature.result), function.typeArguments.back()});
    module.punnedTypes.insert(elementOf(signature.result));
  } else if (function.builtin == ir::Builtin::AddressOfFunction) {
    for (ir::TypeId type : module.types.partsOfFunction(signature.result.id))
      if (module.types.isView(type)) module.punnedTypes.insert(module.types[type].element());
  }
}

} // namespace

void notePunnedTypes(Module& module, const Instance& function, const ir::Body& body) {
  auto note = [&](ir::TypeId type) {
    const ir::Type& view = module.types[type];
    if (view.isRef() || view.isSpan()) module.punnedTypes.insert(view.element());
  };
  for (const ir::Parameter& parameter : function.signature.parameters)
    if (function.isExported) note(parameter.type.id);
  for (const ir::Block& block : body.blocks)
    for (const ir::Instruction& instruction : block.instructions)
      if (viewsRawMemory(module, instruction, body)) note(body.locals[instruction.result].type);
}

void noteTypesPunnedByBuiltins(Module& module) {
  for (const Instance& function : module.functions) noteBuiltin(module, function);
  module.punnedTypes.insert_range(module.castTypes);
}

} // namespace glen::mono
