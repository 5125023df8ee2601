#include "lower/dispatch.h"

#include "lower/calls.h"
#include "lower/heap.h"

namespace glen::lower {

void defineDispatch(Context& context, const mono::Instance& method, FunctionId id) {
  Emitter emitter(context, id);
  Arguments arguments(emitter, method.signature.result.id);
  ValueId self;
  for (auto [index, parameter] : llvm::enumerate(method.signature.parameters)) {
    Value argument = arguments.take(parameter.type.id);
    if (index == method.virtualParameter) self = argument.front();
  }

  // Each override has the same parameters, and gets them as they are.
  auto passed = llvm::map_to_vector(llvm::seq(emitter.function.parameters.size()),
                                    [&](size_t index) { return emitter.argument(index); });
  auto types = llvm::to_vector(llvm::make_first_range(method.targets));
  ir::TypeId interface =
      context.types.unborrowed(method.signature.parameters[method.virtualParameter].type.id);
  forInstance(emitter, cellOf(emitter, self, interface), types, [&](size_t index) {
    FunctionId override = functionOf(context, method.targets[index].second);
    emitter.returnValues(emitter.call({.callee = override, .arguments = passed}));
  });
  emitter.unreachable();
}

} // namespace glen::lower
