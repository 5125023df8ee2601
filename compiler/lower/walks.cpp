#include "lower/walks.h"

#include "lower/runtime_calls.h"
#include "runtime/abi.h"

namespace glen::lower {

void visitParts(Emitter& emitter, const Address& whole, PartVisitor visitor) {
  ir::Types& types = emitter.types;
  Layouts& layouts = emitter.context.layouts;
  ir::TypeId shape = layouts.shapeOf(whole.type);
  if (types.is(shape, ir::TypeKind::FixedArray))
    return visitElements(emitter, {whole.pointer, types.parts(whole.type).front()},
                         emitter.i32(types[types[shape].arguments[1]].payload), visitor);
  auto visitFields = [&](uint32_t variant) {
    for (uint32_t index : llvm::seq<uint32_t>(layouts.fieldsOf(shape, variant).size()))
      if (Address field = fieldOf(emitter, whole, index, variant); visitor.hasWork(field.type))
        visitor.visit(field);
  };
  if (!types.is(shape, ir::NominalKind::Enum)) return visitFields(0);
  auto variants = llvm::filter_to_vector(
      llvm::seq<uint32_t>(types.nominalOf(shape)->variants.size()), [&](uint32_t variant) {
        return llvm::any_of(types.fields(shape, variant), visitor.hasWork);
      });
  emitter.choose(tagOf(emitter, whole), variants,
                 [&](size_t index) { visitFields(variants[index]); });
}

void visitElements(Emitter& emitter, const Address& first, ValueId count, PartVisitor visitor) {
  if (!visitor.hasWork(first.type)) return;
  emitter.countDown(count, [&](ValueId index) {
    visitor.visit({.pointer = elementAt(emitter, first.pointer, first.type, index),
                   .type = first.type,
                   .columns = first.columns});
  });
}

void moveToNewStackIfLow(Emitter& emitter, ValueId pointer, ValueId site,
                         llvm::function_ref<void()> prepare) {
  ValueId limit =
      emitter.loadScalar(Pointer, threadField(emitter, offsetof(abi::ThreadState, stackLimit)));
  ValueId top = emitter.intrinsic(IntrinsicKind::StackPointer, Pointer);
  auto moveOn = [&] {
    if (prepare) prepare();
    callRuntime(emitter, Runtime::OnNewStack, {emitter.addressOf(emitter.id), pointer, site});
    emitter.returnValues();
  };
  emitter.when(emitter.compare(Comparison::LessUnsigned, top, limit), moveOn, /*isRare=*/true);
}

} // namespace glen::lower
