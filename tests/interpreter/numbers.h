// Arithmetic on one scalar or one lane. Integers wrap, and floats follow IEEE 754.
#pragma once

#include "ir/body.h"
#include "tests/interpreter/value.h"

namespace glen::interpreter {

/// The integer or `bool` of type `type` whose low bits are those of `bits`.
Scalar wrapInteger(uint64_t bits, const ir::Type& type);
/// The float of type `type` that is nearest to `value`.
Scalar roundFloat(double value, const ir::Type& type);
double floatOf(const Scalar& scalar, const ir::Type& type);

/// `type` is that of `left`. An operation with one operand ignores `right`.
/// Traps on an integer division by zero.
Scalar compute(ir::Operation operation, const ir::Type& type, const Scalar& left,
               const Scalar& right);
Scalar convert(const Scalar& value, const ir::Type& from, const ir::Type& to);
/// The lanes of type `to` that have the same bits, end to end, as `lanes`.
Value castBits(ArrayRef<Scalar> lanes, const ir::Type& from, const ir::Type& to);

} // namespace glen::interpreter
