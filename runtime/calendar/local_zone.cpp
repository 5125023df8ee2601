// The local time zone, which the C library reads from `TZ` or /etc/localtime.
#include "runtime/calendar/library.h"

#include <ctime>

int32_t glen_local_offset(int64_t unixSeconds) {
  const time_t instant = unixSeconds;
  tm local = {};
  return localtime_r(&instant, &local) ? static_cast<int32_t>(local.tm_gmtoff) : 0;
}
