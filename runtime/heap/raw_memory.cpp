// Memory that is not a cell, and so has no header.
#include "runtime/heap/heap.h"
#include "runtime/library.h"
#include "runtime/support/units.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace glen::runtime;

void* glen_allocate_scratch(uint64_t bytes, uint32_t alignment) {
  ++glen_thread.allocations;
  const size_t size = alignUp(std::max<uint64_t>(bytes, 1), alignment);
  if (alignment <= alignof(std::max_align_t))
    return obtainOrTrap([&] { return std::calloc(size, 1); });
  return std::memset(obtainOrTrap([&] { return std::aligned_alloc(alignment, size); }), 0, size);
}

void glen_free_scratch(void* memory) { std::free(memory); }
