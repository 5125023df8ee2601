// The heap is locked across a `fork`, so that the child gets it whole. The locks of the streams are
// not, since their holder may be waiting in a system call for any length of time.
#include "runtime/interop/fork.h"

#include "runtime/heap/shared_heap.h"

#include <initializer_list>

/// What `pthread_atfork` calls. That function itself is only in glibc's development package.
// NOLINTNEXTLINE(readability-identifier-naming): glibc's name
extern "C" int __register_atfork(void (*prepare)(), void (*parent)(), void (*child)(), void* owner);

namespace glen::runtime {
namespace {

void resumeInChild() {
  heapMutex.resetAfterFork();
  for (auto* reset : {resetInputAfterFork, resetOutputAfterFork, resetThreadPoolAfterFork})
    if (reset) reset();
}

/// This runs early, so that the handlers which C registers later may call Glen. The handlers need
/// no owner, since their code is never unloaded.
[[gnu::constructor(101)]] void registerForkHandlers() {
  __register_atfork([] { heapMutex.lock(); }, [] { heapMutex.unlock(); }, resumeInChild, nullptr);
}

} // namespace
} // namespace glen::runtime

/// The linker is asked for this name, and so takes this file.
extern "C" [[gnu::used]] void glen_fork_support() {}
