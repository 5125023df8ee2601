#include "runtime/heap/pages.h"

#include "runtime/support/units.h"

#include <cstdint>
#include <sys/mman.h>

namespace glen::runtime {

std::byte* mapPages(size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<std::byte*>(start);
}

std::byte* mapAlignedPages(size_t size) {
  std::byte* padded = mapPages(size + HugePageSize);
  if (!padded) return nullptr;
  // The highest place that fits, since mappings grow downwards and neighbours merge into one.
  const auto address = reinterpret_cast<uintptr_t>(padded);
  const size_t before = alignDown(address + HugePageSize, HugePageSize) - address;
  unmapPages(padded, before);
  unmapPages(padded + before + size, HugePageSize - before);
  return padded + before;
}

void preferHugePages(std::byte* start, size_t size) { madvise(start, size, MADV_HUGEPAGE); }

void refuseHugePages(std::byte* start, size_t size) { madvise(start, size, MADV_NOHUGEPAGE); }

void releasePages(std::byte* start, size_t size) { madvise(start, size, MADV_DONTNEED); }

void unmapPages(std::byte* start, size_t size) {
  if (size > 0) munmap(start, size);
}

} // namespace glen::runtime
