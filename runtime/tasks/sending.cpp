// The runtime's part in severing a value from its thread. compiler/lower/sever.h has the rest.
#include "runtime/heap/heap.h"
#include "runtime/text/strings.h"
#include "runtime/threads/pending_counts.h"

#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace glen::runtime {
namespace {

/// The private copy that the current send has made of each shared value. An object that it has
/// visited is its own copy. It is a hash table with linear probing, at most half full.
class Copies {
public:
  abi::ArrayHeader* find(const abi::ArrayHeader* original) {
    return count_ == 0 ? nullptr : slotFor(original).copy;
  }

  void add(const abi::ArrayHeader* original, abi::ArrayHeader* copy) {
    if (2 * ++count_ > slots_.size()) grow();
    slotFor(original) = {original, copy};
  }

  void clear() {
    if (std::exchange(count_, 0) > 0) std::free(std::exchange(slots_, {}).data());
  }

private:
  struct Slot {
    const abi::ArrayHeader* original;
    abi::ArrayHeader* copy;
  };

  Slot& slotFor(const abi::ArrayHeader* original) {
    constexpr uint64_t GoldenRatio = 0x9E3779B97F4A7C15;
    size_t index = (reinterpret_cast<uintptr_t>(original) * GoldenRatio) >>
                   std::countl_zero(slots_.size() - 1);
    while (slots_[index].original && slots_[index].original != original)
      index = (index + 1) % slots_.size();
    return slots_[index];
  }

  void grow() {
    const size_t size = std::max<size_t>(2 * slots_.size(), 8);
    auto* memory =
        static_cast<Slot*>(obtainOrTrap([&] { return std::calloc(size, sizeof(Slot)); }));
    const std::span<Slot> old = std::exchange(slots_, {memory, size});
    for (const Slot& slot : old)
      if (slot.original) slotFor(slot.original) = slot;
    std::free(old.data());
  }

  std::span<Slot> slots_;
  size_t count_ = 0;
};

constinit thread_local Copies copies;

/// An array needs a generation to spare while its elements are dropped.
bool canRenew(const abi::Header& cell) { return cell.generation < UINT16_MAX - 1; }

/// The new cell has the same size, and so the same alignment.
abi::Header* copyOf(const abi::Header& cell, size_t bytes) {
  abi::Header* copy = glen_allocate(sizeOfCell(cell));
  while (copy->generation == UINT16_MAX) {
    glen_free(copy);
    copy = glen_allocate(sizeOfCell(cell));
  }
  std::memcpy(copy + 1, &cell + 1, bytes - sizeof(abi::Header));
  copy->typeIdOrLength = cell.typeIdOrLength;
  return copy;
}

/// Other threads may be changing the original's count, so that is not read.
abi::ArrayHeader* copyOfShared(const abi::ArrayHeader& cell) {
  auto* copy = reinterpret_cast<abi::ArrayHeader*>(copyOf(cell.header, sizeof(abi::Header)));
  copy->capacity = cell.capacity;
  copy->elementSizeOrCount = 1;
  std::memcpy(copy + 1, &cell + 1, sizeOfCell(cell.header) - sizeof(abi::ArrayHeader));
  return copy;
}

/// To copy a short string again costs less than to remember it. A slice leaves the rest behind.
bool isWorthSharing(abi::Str text) {
  constexpr int32_t LongestRepeatedCopy = 256;
  return text.length > LongestRepeatedCopy && text.offset == 0;
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

void glen_end_send() { copies.clear(); }

uint32_t glen_is_first_visit(abi::ArrayHeader* cell) {
  if (copies.find(cell)) return 0;
  copies.add(cell, cell);
  return 1;
}

abi::Header* glen_renew(abi::Header* cell) {
  if (canRenew(*cell)) {
    ++cell->generation;
    return cell;
  }
  abi::Header* moved = copyOf(*cell, sizeOfCell(*cell));
  glen_free(cell);
  return moved;
}

abi::ArrayHeader* glen_find_private_copy(abi::ArrayHeader* cell) {
  if (isConstant(*cell)) return cell;
  abi::ArrayHeader* copy = copies.find(cell);
  if (copy) ++copy->elementSizeOrCount;
  return copy;
}

uint32_t glen_has_other_copies(abi::ArrayHeader* cell) {
  publishPendingCounts();
  return std::atomic_ref(cell->elementSizeOrCount).load(std::memory_order_acquire) > 1;
}

abi::ArrayHeader* glen_make_private(abi::ArrayHeader* cell, uint32_t hasOtherCopies) {
  if (!hasOtherCopies) return reinterpret_cast<abi::ArrayHeader*>(glen_renew(&cell->header));
  abi::ArrayHeader* copy = copyOfShared(*cell);
  copies.add(cell, copy);
  return copy;
}

void glen_sever_string(abi::Str* text) {
  const abi::Str original = *text;
  if (isConstant(*original.buffer)) return;
  abi::ArrayHeader* known = copies.find(original.buffer);
  if (known &&
      static_cast<uint32_t>(original.offset + original.length) <= known->header.typeIdOrLength) {
    ++known->elementSizeOrCount;
    text->buffer = known;
  } else if (!glen_has_other_copies(original.buffer)) {
    text->buffer = glen_make_private(original.buffer, 0);
    return;
  } else {
    *text = copyString(viewOf(original));
    if (isWorthSharing(original)) copies.add(original.buffer, text->buffer);
  }
  glen_drop_strings(&original, 1);
}
