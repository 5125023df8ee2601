// Sleeping until a word changes. futex(2) describes the calls.
#pragma once

#include <atomic>
#include <ctime>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace glen::runtime {

/// Returns at once unless `word` is `expected`, and may return for no reason. A deadline is on the
/// monotonic clock.
inline void sleepWhile(std::atomic<uint32_t>& word, uint32_t expected,
                       const timespec* deadline = nullptr) {
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline, nullptr,
          FUTEX_BITSET_MATCH_ANY);
}

inline void wakeSleepers(std::atomic<uint32_t>& word, int most) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, most);
}

} // namespace glen::runtime
