#pragma once

#include <cstddef>
#include <future>

namespace glen::driver {

/// The first touch of each page takes a fifth of the time to compile a large program. So another
/// core, if there is one, touches the next `bytes` of this thread's heap while this one works.
std::future<void> prepareMemory(size_t bytes);

} // namespace glen::driver
