// What the clones of a mutex share, and what a task shares with its thread.
#include "runtime/heap/heap.h"
#include "runtime/support/units.h"
#include "runtime/tasks/library.h"
#include "runtime/threads/lock.h"
#include "runtime/threads/stack_guard.h"
#include "runtime/threads/thread_start.h"
#include "runtime/threads/thread_state.h"

#include <memory>

namespace glen::runtime {
namespace {

/// The value follows, as aligned as any type can ask.
struct alignas(CacheLineSize) Box {
  static Box& of(void* value) { return static_cast<Box*>(value)[-1]; }

  Lock lock;
  std::atomic<int64_t> holderCount = 1;
  pthread_t thread = {};
  void (*run)(void*) = nullptr;
};

/// The box may be gone once `run` returns.
void* runTask(void* value) {
  const StackGuard guard;
  Box::of(value).run(value);
  returnThreadCells();
  publishCheckCounts();
  runningTaskCount.fetch_sub(1, std::memory_order_release);
  return nullptr;
}

} // namespace
} // namespace glen::runtime

using namespace glen::runtime;

void* glen_new_box(uint64_t bytes) {
  return std::construct_at(
             static_cast<Box*>(glen_allocate_scratch(sizeof(Box) + bytes, alignof(Box)))) +
         1;
}

void glen_hold_box(void* box) { Box::of(box).holderCount.fetch_add(1, std::memory_order_relaxed); }

bool glen_let_go_of_box(void* box) {
  return Box::of(box).holderCount.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

void glen_free_box(void* box) { glen_free_scratch(&Box::of(box)); }

bool glen_lock_box(void* box) { return Box::of(box).lock.acquire(); }

void glen_unlock_box(void* box) { Box::of(box).lock.release(); }

bool glen_start_task(void* box, void (*run)(void*)) {
  Box::of(box).run = run;
  runningTaskCount.fetch_add(1, std::memory_order_relaxed);
  const std::optional<pthread_t> thread = startThread(runTask, box);
  if (thread) Box::of(box).thread = *thread;
  return thread.has_value();
}

void glen_join_task(void* box) { pthread_join(Box::of(box).thread, nullptr); }

void glen_detach_task(void* box) { pthread_detach(Box::of(box).thread); }
