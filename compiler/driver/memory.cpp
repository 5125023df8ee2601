#include "driver/memory.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Threading.h"

#include <cstdlib>
#include <sys/mman.h>

/// jemalloc's options: few arenas, as each is slow to make, and free memory of any size is reused.
extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming): jemalloc's name
const char* malloc_conf = "narenas:2,lg_extent_max_active_fit:64,oversize_threshold:0";
}

namespace glen::driver {

/// The allocator hands a freed block out again, from its start. To populate a page does not change
/// it, so that may go on while the block is in use.
std::future<void> prepareMemory(size_t bytes) {
  constexpr size_t LeastWorthPreparing = 8 << 20;
  constexpr size_t MostPrepared = 256 << 20;
  constexpr size_t Step = 2 << 20;
  if (bytes < LeastWorthPreparing || llvm::hardware_concurrency().compute_thread_count() < 2)
    return {};
  bytes = llvm::alignTo(std::min(bytes, MostPrepared), Step);
  std::unique_ptr<void, decltype(&std::free)> block(std::aligned_alloc(Step, bytes), std::free);
  if (!block) return {};
  auto* start = static_cast<char*>(block.get());
  return std::async(std::launch::async, [start, bytes] {
    for (size_t done = 0; done < bytes; done += Step)
      madvise(start + done, Step, MADV_POPULATE_WRITE);
  });
}

} // namespace glen::driver
