// Memory from the operating system. Addresses and sizes are multiples of the page size.
#pragma once

#include <cstddef>

namespace glen::runtime {

/// Gives zeroed pages, or null.
std::byte* mapPages(size_t size);
/// As `mapPages`, at a multiple of the huge page size.
std::byte* mapAlignedPages(size_t size);
/// Asks that the range be backed by transparent huge pages.
void preferHugePages(std::byte* start, size_t size);
/// Asks that it not be.
void refuseHugePages(std::byte* start, size_t size);
/// Gives the memory back but keeps the addresses, which then read as zero.
void releasePages(std::byte* start, size_t size);
/// Gives back both the memory and the addresses.
void unmapPages(std::byte* start, size_t size);

} // namespace glen::runtime
