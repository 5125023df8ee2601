#include "runtime/heap/chunks.h"

#include "runtime/heap/pages.h"
#include "runtime/heap/shared_heap.h"

namespace glen::runtime {
namespace {

/// Address space is reserved for this much at once, and aligned to it.
constexpr size_t ChunkSize = HugePageSize;
/// A small heap does without huge pages, which would be mostly waste.
constexpr size_t ChunksWithoutHugePages = 4;

struct Chunk {
  std::array<Extent*, ChunkSize / BlockSize> blocks;
  bool prefersHugePages;
  uint8_t suspensionCount;
};

/// Chunks are described in a radix tree of two levels, whose leaves are mapped as they are needed.
constexpr size_t ChunksPerLeaf = 4096;
constexpr size_t LeafSpan = ChunksPerLeaf * ChunkSize;
constinit std::array<Chunk*, (abi::AddressMask + 1) / LeafSpan> leaves{};

constinit std::span<std::byte> restOfChunk;
constinit size_t chunkCount = 0;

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

bool reserveChunk() {
  std::byte* start = mapAlignedPages(ChunkSize);
  if (!start) return false;
  Chunk*& leaf = leafOf(start);
  if (!leaf) leaf = reinterpret_cast<Chunk*>(mapPages(ChunksPerLeaf * sizeof(Chunk)));
  if (!leaf) {
    unmapPages(start, ChunkSize);
    return false;
  }
  if (++chunkCount > ChunksWithoutHugePages) {
    chunkOf(start).prefersHugePages = true;
    preferHugePages(start, ChunkSize);
  }
  restOfChunk = {start, ChunkSize};
  return true;
}

} // namespace

Extent* newBlock(SizeClass sizeClass) {
  if (restOfChunk.empty() && !reserveChunk()) return nullptr;
  Extent* block = extentPool.adopt(restOfChunk.data(), BlockSize, sizeClass);
  if (!block) return nullptr;
  blockEntryOf(block->start) = block;
  restOfChunk = restOfChunk.subspan(BlockSize);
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
