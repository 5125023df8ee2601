#include "driver/memory.h"

#include "llvm/Support/Threading.h"

#include <array>
#include <sys/mman.h>
#include <vector>

/// jemalloc's options: few arenas, as each is slow to make, and free memory of any size is reused.
extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming): jemalloc's name
const char* malloc_conf = "narenas:2,lg_extent_max_active_fit:64,oversize_threshold:0";
}

namespace glen::driver {
namespace {

constexpr size_t BytesPerSourceByte = 28;
constexpr size_t LeastWorthPreparing = 8 << 20;
constexpr size_t MostPrepared = 128 << 20;

struct alignas(4096) Piece {
  std::array<char, 512 << 10> bytes;
};

/// Each piece goes back to the arena that it came from.
void touchAndFree(std::vector<std::unique_ptr<Piece>> pieces) {
  for (std::unique_ptr<Piece>& piece : pieces) {
    madvise(piece.get(), sizeof(Piece), MADV_POPULATE_WRITE);
    piece.reset();
  }
}

} // namespace

std::future<void> prepareMemoryFor(size_t sourceBytes) {
  size_t bytes = std::min(sourceBytes * BytesPerSourceByte, MostPrepared);
  if (bytes < LeastWorthPreparing || llvm::hardware_concurrency().compute_thread_count() < 2)
    return {};
  std::vector<std::unique_ptr<Piece>> pieces(bytes / sizeof(Piece));
  for (std::unique_ptr<Piece>& piece : pieces) piece = std::make_unique_for_overwrite<Piece>();
  return std::async(std::launch::async, touchAndFree, std::move(pieces));
}

} // namespace glen::driver
