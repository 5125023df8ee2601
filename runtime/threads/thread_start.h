// Starting the threads that run Glen code.
#pragma once

#include <optional>
#include <pthread.h>

namespace glen::runtime {

/// The thread has a stack as large as the main one's. Absent if the system refuses.
std::optional<pthread_t> startThread(void* (*run)(void*), void* argument);

} // namespace glen::runtime
