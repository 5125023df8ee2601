#include "runtime/threads/thread_start.h"

#include "runtime/threads/stack_guard.h"

namespace glen::runtime {

std::optional<pthread_t> startThread(void* (*run)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, threadStackSize());
  pthread_attr_setguardsize(&attributes, 64 * Kibibyte);
  pthread_t thread = {};
  const int error = pthread_create(&thread, &attributes, run, argument);
  pthread_attr_destroy(&attributes);
  return error == 0 ? std::optional(thread) : std::nullopt;
}

} // namespace glen::runtime
