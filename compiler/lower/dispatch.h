// An interface call is a switch over direct calls.
#pragma once

#include "lower/emitter.h"

namespace glen::lower {

/// Gives a virtual function its body.
void defineDispatch(Context& context, const mono::Instance& method, FunctionId id);

/// Whether each call of `method` should have a switch of its own. The small overrides are then
/// inlined at the call, no override pays for the frame of another, and the processor predicts each
/// call apart.
bool dispatchesAtCall(const Emitter& emitter, const mono::Instance& method);
Value dispatch(Emitter& emitter, const mono::Instance& method, ArrayRef<Value> arguments,
               ValueId site);

} // namespace glen::lower
