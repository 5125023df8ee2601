// Locks that need no C++ library at run time.
#pragma once

#include <pthread.h>
#include <sys/single_threaded.h>

namespace glen::runtime {

/// A lock that costs one test while the process has a single thread, so its holder must not start
/// one. It is recursive, so that a trap can flush the output that it interrupted.
class Mutex {
public:
  void lock() {
    if (!__libc_single_threaded) pthread_mutex_lock(&handle_);
  }

  bool tryLock() { return __libc_single_threaded || pthread_mutex_trylock(&handle_) == 0; }

  void unlock() {
    if (!__libc_single_threaded) pthread_mutex_unlock(&handle_);
  }

  /// Frees the lock in the child of a `fork`, where its holder may not exist.
  void resetAfterFork() { *this = Mutex(); }

private:
  pthread_mutex_t handle_ = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
};

/// A lock under which threads wait for a change.
class Monitor {
public:
  void lock() { pthread_mutex_lock(&mutex_); }
  void unlock() { pthread_mutex_unlock(&mutex_); }
  /// Gives up the lock until another thread calls `notifyAll`, or for no reason.
  void wait() { pthread_cond_wait(&changed_, &mutex_); }
  void notifyAll() { pthread_cond_broadcast(&changed_); }

private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t changed_ = PTHREAD_COND_INITIALIZER;
};

} // namespace glen::runtime
