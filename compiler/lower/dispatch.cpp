#include "lower/dispatch.h"

#include "lower/calls.h"
#include "lower/heap.h"

namespace glen::lower {

void defineDispatch(Context& context, const mono::Instance& method, FunctionId id) {
  Emitter emitter(context, id);
  ir::TypeId result = method.signature.result.id;
  Arguments taken(emitter, result);
  auto arguments = llvm::map_to_vector(method.signature.parameters, [&](const ir::Parameter& each) {
    return taken.take(each.type.id);
  });
  returnValue(emitter, dispatch(emitter, method, arguments, callersSite(emitter)), result);
}

bool dispatchesAtCall(const Emitter& emitter, const mono::Instance& method) {
  constexpr size_t MostOverrides = 8;
  return emitter.context.options.optimizes && !emitter.isOffHotPath &&
         method.targets.size() <= MostOverrides;
}

Value dispatch(Emitter& emitter, const mono::Instance& method, ArrayRef<Value> arguments,
               ValueId site) {
  ir::TypeId interface =
      emitter.types.unborrowed(method.signature.parameters[method.virtualParameter].type.id);
  ValueId cell = cellOf(emitter, arguments[method.virtualParameter].front(), interface);
  Address result = addSlot(emitter, method.signature.result.id);
  BlockId done = emitter.addBlock("dispatched");
  auto types = llvm::to_vector(llvm::make_first_range(method.targets));
  forInstance(emitter, cell, types, [&](size_t index) {
    store(emitter, call(emitter, method.targets[index].second, arguments, site), result);
    emitter.jump(done);
  });
  emitter.unreachable();
  emitter.begin(done);
  return peek(emitter, result);
}

} // namespace glen::lower
