// The lock of a program's `Mutex` or handle.
#pragma once

#include <atomic>
#include <cstdint>

namespace glen::runtime {

class Lock {
public:
  /// Waits for the lock. Gives false instead if the calling code runs under it already.
  [[nodiscard]] bool acquire();
  /// Locks are released in the reverse of the order in which a thread acquired them.
  void release();

private:
  enum State : uint32_t { Free, Held, Awaited };

  bool acquireContended();

  std::atomic<uint32_t> state_ = Free;
  /// What `innermostLock` was when it was acquired.
  const Lock* outer_ = nullptr;
};

/// The last lock that the running code is under. An iteration of a parallel loop is under those of
/// the code that started the loop, on whichever thread it runs.
inline constinit thread_local const Lock* innermostLock = nullptr;

} // namespace glen::runtime
