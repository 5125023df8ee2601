// The way into Glen from C, which may call at any time and on any thread.
#include "runtime/interop/entry.h"

#include "runtime/abi.h"
#include "runtime/threads/pending_counts.h"

#include <pthread.h>

namespace glen::runtime {
namespace {

constinit pthread_once_t initialization = PTHREAD_ONCE_INIT;
constinit thread_local bool hasEntered = false;

void initialize() {
  if (chooseHashSecret) chooseHashSecret();
  glen_compute_constants();
}

} // namespace
} // namespace glen::runtime

using namespace glen::runtime;

/// In a library that `dlopen` loaded, this is also a thread's first use of thread-local storage,
/// which allocates it. Before 2.40, glibc does not preserve the vector registers while it does so
/// (its bug 31372). Here none is in use, as this is an ordinary call.
void glen_enter() {
  if (hasEntered) [[likely]]
    return;
  // A constant's initializer may call C that calls back, on this thread or in a parallel loop.
  // Neither call may wait for the constants.
  hasEntered = true;
  if (!isInParallel()) pthread_once(&initialization, initialize);
}
