// The counters of a program that `glen profile` has built.
#include "runtime/io/output.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/// Appends `bytes` zeros to the file, and maps them in place of `counters`, which are whole pages.
extern "C" void glen_map_counters(const char* path, void* counters, int64_t bytes) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  const off_t start = lseek(file, 0, SEEK_END);
  if (start < 0 || ftruncate(file, start + bytes) != 0 ||
      mmap(counters, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, start) ==
          MAP_FAILED)
    (glen::runtime::ErrorMessage() << "cannot map the counters of the profile").exitWith(1);
  close(file);
}
