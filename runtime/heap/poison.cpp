#include "runtime/heap/poison.h"

#include "runtime/heap/extent.h"
#include "runtime/heap/shared_heap.h"
#include "runtime/io/output.h"

#include "runtime/heap/heap.h"
#include <mutex>
#include <span>
#include <utility>

namespace glen::runtime {
namespace {

/// Set in the size class of a cell while it is in quarantine.
constexpr SizeClass DeadMark = 0x8000;
static_assert(SizeClassCount < DeadMark);

/// A ring, whose unused places are null. The heap's lock guards it.
constinit std::array<abi::Header*, QuarantineLength> quarantine{};
constinit size_t oldestPlace = 0;

[[noreturn]] void reportMisuse(std::string_view misuse) {
  ErrorMessage message;
  (message << "poison: a dead cell was " << misuse).exitWith(PoisonStatus);
}

bool isLarge(const abi::Header& cell) { return cell.sizeClass > LastBlockClass; }

std::span<std::byte> contentsOf(abi::Header& cell) {
  return {reinterpret_cast<std::byte*>(&cell + 1), sizeOfCell(cell) - sizeof(abi::Header)};
}

/// Moves the ring on by one place, and frees the cell that was there.
void replaceOldest(abi::Header* newest) {
  abi::Header* oldest = std::exchange(quarantine[oldestPlace], newest);
  oldestPlace = (oldestPlace + 1) % QuarantineLength;
  if (!oldest) return;
  oldest->sizeClass &= ~DeadMark;
  if (!std::ranges::all_of(contentsOf(*oldest), [](std::byte each) { return each == Poison; }))
    reportMisuse("written to");
  glen_free(oldest);
}

} // namespace

void emptyQuarantine() {
  const std::lock_guard lock(heapMutex);
  for (size_t place = 0; place < QuarantineLength; ++place) replaceOldest(nullptr);
}

} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_free_poisoned(abi::Header* cell) {
  const std::lock_guard lock(heapMutex);
  if (cell->sizeClass & DeadMark) reportMisuse("freed again");
  std::ranges::fill(contentsOf(*cell), Poison);
  // Large cells would hold too much memory, and a cell's stay costs it one more generation.
  if (isLarge(*cell) || cell->generation == UINT16_MAX) return glen_free(cell);
  ++cell->generation;
  cell->sizeClass |= DeadMark;
  replaceOldest(cell);
}
