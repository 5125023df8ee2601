// Operators and conversions. Integers wrap, and floats are never fused or reassociated.
#pragma once

#include "lower/body_emitter.h"

namespace glen::lower {

ValueId compute(BodyEmitter& emitter, const ir::Instruction& instruction);
ValueId convert(Emitter& emitter, ValueId value, ir::TypeId from, ir::TypeId to);
/// The count, of any integer type, modulo the width of what is shifted.
ValueId shiftCount(Emitter& emitter, ValueId count, Scalar shifted);

} // namespace glen::lower
