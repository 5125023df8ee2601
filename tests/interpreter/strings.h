// Strings. A `str` points into a shared allocation of bytes, and has a length.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// A string whose buffer is never freed.
Pointer stringLiteral(Machine& machine, Symbol text);
/// A new string that the caller owns.
Value makeString(Machine& machine, StringRef text);
/// `left + right`, which the caller owns.
Value concatenate(Machine& machine, Pointer left, Pointer right);

/// Whether the dead allocation `id` might be live in a compiled program. There, `+` appends in
/// place if the left buffer has room, so its operand and its result may keep each other alive.
bool mayOutliveInCompiledCode(Machine& machine, AllocationId id);

std::string readBytes(Machine& machine, Pointer start, size_t count);
/// The bytes of a string or of a span of `u8`.
inline std::string readBytes(Machine& machine, Pointer text) {
  return readBytes(machine, text, text.length);
}
void writeBytes(Machine& machine, Pointer target, StringRef bytes);

} // namespace glen::interpreter
