#pragma once

#include <cstddef>
#include <future>

namespace glen::driver {

/// The first touch of each page takes a fifth of the time to check a large program. So another
/// core, if there is one, touches about as much of this thread's heap as that will need.
std::future<void> prepareMemoryFor(size_t sourceBytes);

} // namespace glen::driver
