// Places, and the arrays and views that they lead through.
#pragma once

#include "lower/body_emitter.h"

namespace glen::lower {

Address addressOf(BodyEmitter& emitter, const ir::Place& place);
/// Gives the bits in `place`.
Value read(BodyEmitter& emitter, const ir::Place& place);
/// Gives `&T` of the `T` in `place`.
Value borrow(BodyEmitter& emitter, const ir::Place& place);
/// The length of an array, a span or a string.
ValueId lengthOf(BodyEmitter& emitter, ir::LocalId container);
/// The elements of anything that converts to a span.
SpanValue spanOf(BodyEmitter& emitter, ir::LocalId container);

} // namespace glen::lower
