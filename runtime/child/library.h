// What `stdlib.process` declares as `extern`, with the conventions of runtime/library.h.
// In a block of strings, each ends in a NUL.
#pragma once

#include "runtime/abi.h"

extern "C" {

/// The environment, as a block of `NAME=value` strings.
glen::abi::Str glen_environment();
/// Starts a program, given blocks of its arguments and its environment, and gives its process id.
/// An empty `directory` means the current one. With a `pipeCount` of zero, it shares the standard
/// streams; with three, `pipes` gets this side's ends of new ones, which do not block.
int32_t glen_spawn(glen::abi::Str arguments, glen::abi::Str environment, glen::abi::Str directory,
                   int32_t* pipes, int32_t pipeCount);
/// Gives 1 if the child has ended, and 0 if it has not and `waits` is false. Sets `ending` to its
/// exit code, or to the negated number of the signal that ended it.
int32_t glen_reap_child(int32_t id, bool waits, int32_t* ending);

} // extern "C"
