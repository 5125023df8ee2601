// Where objects were dropped, for the `stale` traps of a program that is built with `-g`.
//
// The table is direct-mapped, so a drop is forgotten once a later one takes its entry. The
// generations of one cell have neighbouring entries, since a busy cell is freed again and again.
#include "runtime/abi.h"
#include "runtime/process/traps.h"

#include <atomic>

namespace glen::runtime {
namespace {

constexpr size_t EntryCount = size_t{1} << 21;
/// 2^64 divided by the golden ratio.
constexpr uint64_t Mixer = 0x9E37'79B9'7F4A'7C15;

/// Each is a fingerprint of a reference above a site, in one word so that threads need no lock.
constinit uint64_t entries[EntryCount];

class DropKey {
public:
  /// The lowest bit of a view's guard is not part of its address.
  explicit DropKey(const void* reference)
      : bits_(reinterpret_cast<uintptr_t>(reference) & ~uint64_t{1}) {}

  std::atomic_ref<uint64_t> entry() const {
    const uint64_t cell = (bits_ & abi::AddressMask) * Mixer >> 32;
    return std::atomic_ref(entries[(cell + (bits_ >> abi::GenerationShift)) % EntryCount]);
  }
  /// Never zero, which an unused entry holds.
  uint64_t fingerprint() const { return ((bits_ ^ (bits_ >> 29)) * Mixer >> 32) | 1; }

private:
  uint64_t bits_;
};

} // namespace

std::optional<uint32_t> findDropSite(const void* reference) {
  const DropKey key(reference);
  const uint64_t entry = key.entry().load(std::memory_order_relaxed);
  return entry >> 32 == key.fingerprint() ? std::optional<uint32_t>(entry) : std::nullopt;
}

} // namespace glen::runtime

void glen_note_drop(const void* reference, uint32_t site) {
  const glen::runtime::DropKey key(reference);
  key.entry().store((key.fingerprint() << 32) | site, std::memory_order_relaxed);
}
