// Glen's own calling convention. The parameters are the address of a large result, the leaves of
// each argument, and then the caller's site if the callee's traps are reported there.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

/// Adds a function to the module. `define` is called later, to give it its body.
FunctionId declare(Context& context, Function function,
                   std::function<void(FunctionId)> define = nullptr);
/// The lowered form of an instance, which is declared on first use.
FunctionId functionOf(Context& context, ir::FunctionId id);

/// Whether a result goes to an address that the caller gives.
bool returnsInMemory(Context& context, ir::TypeId result);
/// Adds the parameters that carry a value.
void addParameters(Context& context, Function& function, ir::TypeId type, Symbol name = {});

/// Hands out the arguments of the function that is being emitted, from first to last.
class Arguments {
public:
  Arguments(Emitter& emitter, ir::TypeId result)
      : emitter_(emitter), next_(returnsInMemory(emitter.context, result) ? 1 : 0) {}

  Value take(ir::TypeId type);

private:
  Emitter& emitter_;
  size_t next_;
};

/// The site that the function which is being emitted was called from.
inline ValueId callersSite(Emitter& emitter) {
  return emitter.argument(emitter.function.parameters.size() - 1);
}

/// Calls an instance that is not a builtin. `site` is needed only if that uses its caller's.
Value call(Emitter& emitter, ir::FunctionId id, ArrayRef<Value> arguments, ValueId site,
           ScopeListId frozenIn = {});
/// The leaves of a value, in the form in which they cross a call.
Value toPass(Emitter& emitter, Value value);
void returnValue(Emitter& emitter, const Value& value, ir::TypeId type);

} // namespace glen::lower
