#include "runtime/heap/chunks.h"

#include "runtime/heap/pages.h"
#include "runtime/heap/shared_heap.h"

namespace glen::runtime {
namespace {

/// Address space is reserved for this much at once, and aligned to it.
constexpr size_t ChunkSize = HugePageSize;
/// A small heap does without huge pages, which would be mostly waste.
constexpr size_t BlocksWithoutHugePages = 48;

struct Chunk {
  std::array<Extent*, ChunkSize / BlockSize> blocks;
  bool prefersHugePages;
  uint8_t suspensionCount;
};

/// Chunks are described in a radix tree of two levels, whose leaves are mapped as they are needed.
constexpr size_t ChunksPerLeaf = 4096;
constexpr size_t LeafSpan = ChunksPerLeaf * ChunkSize;
constinit std::array<Chunk*, (abi::AddressMask + 1) / LeafSpan> leaves{};

constinit std::span<std::byte> restOfPlainChunk;
constinit std::span<std::byte> restOfHugeChunk;
constinit size_t blockCount = 0;
constinit std::array<size_t, LastBlockClass + 1> blockCountOfClass{};

Chunk*& leafOf(const void* address) {
  return leaves[reinterpret_cast<uintptr_t>(address) / LeafSpan];
}

Chunk& chunkOf(const void* address) {
  return leafOf(address)[reinterpret_cast<uintptr_t>(address) % LeafSpan / ChunkSize];
}

Extent*& blockEntryOf(const void* address) {
  return chunkOf(address).blocks[reinterpret_cast<uintptr_t>(address) % ChunkSize / BlockSize];
}

std::byte* chunkStart(const Extent& block) {
  return block.start - (reinterpret_cast<uintptr_t>(block.start) % ChunkSize);
}

/// Gives an empty span if the system refuses.
std::span<std::byte> reserveChunk(bool prefersHugePages) {
  std::byte* start = mapAlignedPages(ChunkSize);
  if (!start) return {};
  Chunk*& leaf = leafOf(start);
  if (!leaf) leaf = reinterpret_cast<Chunk*>(mapPages(ChunksPerLeaf * sizeof(Chunk)));
  if (!leaf) {
    unmapPages(start, ChunkSize);
    return {};
  }
  chunkOf(start).prefersHugePages = prefersHugePages;
  if (prefersHugePages) preferHugePages(start, ChunkSize);
  return {start, ChunkSize};
}

} // namespace

Extent* newBlock(SizeClass sizeClass, size_t arenaCount) {
  // Each arena starts a block of its own, and in most classes it never fills that.
  const bool prefersHugePages =
      blockCount >= BlocksWithoutHugePages && blockCountOfClass[sizeClass] > arenaCount;
  std::span<std::byte>& restOfChunk = prefersHugePages ? restOfHugeChunk : restOfPlainChunk;
  if (restOfChunk.empty()) restOfChunk = reserveChunk(prefersHugePages);
  if (restOfChunk.empty()) return nullptr;
  Extent* block = extentPool.adopt(restOfChunk.data(), BlockSize, sizeClass);
  if (!block) return nullptr;
  blockEntryOf(block->start) = block;
  restOfChunk = restOfChunk.subspan(BlockSize);
  ++blockCount;
  ++blockCountOfClass[sizeClass];
  return block;
}

Extent& blockOf(const abi::FreeCell* cell) { return *blockEntryOf(cell); }

// Advice is given for whole chunks, since each change of it uses up one of the process's mappings.

void suspendHugePages(const Extent& block) {
  if (chunkOf(block.start).suspensionCount++ == 0) refuseHugePages(chunkStart(block), ChunkSize);
}

void resumeHugePages(const Extent& block) {
  Chunk& chunk = chunkOf(block.start);
  if (--chunk.suspensionCount == 0 && chunk.prefersHugePages)
    preferHugePages(chunkStart(block), ChunkSize);
}

} // namespace glen::runtime
