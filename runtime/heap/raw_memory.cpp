// Memory that is not a cell, and so has no header.
#include "runtime/heap/heap.h"
#include "runtime/heap/pages.h"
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

void glen_relocate(std::byte* target, std::byte* source, uint64_t bytes) {
  // A huge source is released as it is copied, so the two are never in memory together.
  constexpr size_t HugeSize = 32 * Mebibyte;
  if (bytes < HugeSize) {
    std::memcpy(target, source, bytes);
    return;
  }
  while (bytes > 0) {
    const size_t misalignment = reinterpret_cast<uintptr_t>(source) % HugePageSize;
    const size_t piece = std::min<size_t>(HugePageSize - misalignment, bytes);
    std::memcpy(target, source, piece);
    if (piece == HugePageSize) releasePages(source, piece);
    target += piece;
    source += piece;
    bytes -= piece;
  }
}
