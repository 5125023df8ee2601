// The traps that the runtime raises itself, and that have no position. abi.h has the others.
#pragma once

namespace glen::runtime {

[[noreturn]] void trapOutOfMemory();
[[noreturn]] void trapStackOverflow();

class ErrorMessage;
/// Null unless the program was built with `-g`, which links runtime/debug.
[[gnu::weak]] void appendCallStack(ErrorMessage& message);

} // namespace glen::runtime
