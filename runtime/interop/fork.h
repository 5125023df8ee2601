// What the runtime does in the child of a `fork`, which has only the thread that called it. The
// other threads may have held locks, or been halfway through a change.
//
// Each function is null unless the program uses the part of the runtime that defines it.
#pragma once

namespace glen::runtime {

[[gnu::weak, gnu::visibility("hidden")]] void resetInputAfterFork();
[[gnu::weak, gnu::visibility("hidden")]] void resetOutputAfterFork();
[[gnu::weak, gnu::visibility("hidden")]] void resetThreadPoolAfterFork();

} // namespace glen::runtime
