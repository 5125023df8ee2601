// The traps that the runtime raises itself, and that have no position. abi.h has the others.
#pragma once

namespace glen::runtime {

[[noreturn]] void trapOutOfMemory();
[[noreturn]] void trapStackOverflow();

} // namespace glen::runtime
