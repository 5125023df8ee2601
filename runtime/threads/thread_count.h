// How many threads a parallel loop runs on.
#pragma once

namespace glen::runtime {

/// `GLEN_THREADS` if that is a positive number, and else the cores that this process may use, by
/// its affinity and its CPU quota. The thread that starts a loop counts as one.
int chooseThreadCount();

} // namespace glen::runtime
