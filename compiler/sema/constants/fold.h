// Arithmetic on constants, with the results that it has at run time.
#pragma once

#include "ir/body.h"

namespace glen::sema {

/// The built-in operation that an operator stands for with this many operands, if any.
std::optional<ir::Operation> operationNamed(Symbol name, size_t operandCount);

inline bool isOperatorName(Symbol name) { return name >= word::Plus && name <= word::Subscript; }
inline bool isShiftName(Symbol name) { return name == word::ShiftLeft || name == word::ShiftRight; }

/// The value of an integer literal's digits, if it fits 64 bits.
std::optional<uint64_t> parseInteger(Symbol digits);

/// Computes arithmetic on one or two numbers of `type`. Gives nothing for other operations, and
/// for a division that would trap.
std::optional<ir::Constant> fold(ir::Operation operation, const ir::Type& type,
                                 const ir::Constant& left, const ir::Constant& right);

} // namespace glen::sema
