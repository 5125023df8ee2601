// What `stdlib.time` declares as `extern` for time zones.
#pragma once

#include <cstdint>

/// How many seconds the local zone is ahead of UTC at an instant; zero if the C library cannot say.
extern "C" int32_t glen_local_offset(int64_t unixSeconds);
