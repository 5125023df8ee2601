// Moves the elements of an array that has grown. A large source is given back to the system as it
// is copied, so that the two are never in memory together.
#include "runtime/abi.h"
#include "runtime/heap/pages.h"
#include "runtime/support/units.h"

#include <algorithm>
#include <cstring>

namespace glen::runtime {
namespace {

constexpr size_t LeastReleased = 2 * Mebibyte;

/// The pages that lie wholly within a range.
struct Pages {
  Pages(std::byte* first, size_t bytes) {
    const auto address = reinterpret_cast<uintptr_t>(first);
    const size_t skipped = std::min(alignUp(address, PageSize) - address, bytes);
    start = first + skipped;
    size = (bytes - skipped) / PageSize * PageSize;
  }

  std::byte* start;
  size_t size;
};

void copyAndRelease(std::byte* target, std::byte* source, size_t bytes) {
  constexpr size_t Piece = 512 * Kibibyte;
  while (bytes > 0) {
    const size_t piece = std::min(Piece - (reinterpret_cast<uintptr_t>(source) % Piece), bytes);
    std::memcpy(target, source, piece);
    if (const Pages pages(source, piece); pages.size > 0) releasePages(pages.start, pages.size);
    target += piece;
    source += piece;
    bytes -= piece;
  }
}

} // namespace
} // namespace glen::runtime

using namespace glen::runtime;

void glen_relocate(std::byte* target, std::byte* source, uint64_t bytes) {
  if (bytes >= LeastReleased) return copyAndRelease(target, source, bytes);
  std::memcpy(target, source, bytes);
}

void glen_relocate_columns(std::byte* target, uint64_t targetStride, std::byte* source,
                           uint64_t sourceStride, uint64_t bytes, uint32_t count) {
  const bool isLarge = bytes * count >= LeastReleased;
  // Each column ends in spare room, which huge pages would bring into memory.
  if (isLarge) {
    const Pages pages(target, targetStride * count);
    refuseHugePages(pages.start, pages.size);
  }
  for (uint32_t column = 0; column < count; ++column) {
    std::byte* to = target + (column * targetStride);
    std::byte* from = source + (column * sourceStride);
    if (isLarge)
      copyAndRelease(to, from, bytes);
    else
      std::memcpy(to, from, bytes);
  }
}
