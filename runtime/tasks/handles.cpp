// The table of handles. A handle is a slot's index and a stamp, which the slot holds while
// the handle is good. So one that is old, damaged or made up passes with odds of one in 2^32.
#include "runtime/heap/heap.h"
#include "runtime/support/mutex.h"
#include "runtime/tasks/library.h"
#include "runtime/threads/lock.h"
#include "runtime/threads/thread_state.h"

#include <array>
#include <bit>
#include <mutex>

namespace glen::runtime {
namespace {

/// All zeros is a free slot.
struct Slot {
  /// The whole handle, or zero.
  std::atomic<uint64_t> handle;
  Lock lock;
  void* value;
  int32_t type;
  /// The index of the next free slot, or zero.
  uint32_t nextFree;
};

/// Slots never move, so they can be found without a lock. Chunk `n` has those whose index has `n +
/// 1` bits, and no slot has index zero.
class HandleTable {
public:
  Slot* slotOf(uint64_t handle) {
    const auto index = static_cast<uint32_t>(handle);
    if (index == 0) return nullptr;
    Slot* chunk = chunks_[std::bit_width(index) - 1].load(std::memory_order_acquire);
    return chunk ? &chunk[index - std::bit_floor(index)] : nullptr;
  }

  uint64_t add(void* value, int32_t type) {
    const std::lock_guard lock(mutex_);
    const uint32_t index = firstFree_ != 0 ? firstFree_ : addSlot();
    Slot& slot = *slotOf(index);
    firstFree_ = slot.nextFree;
    heldHandleCount.fetch_add(1, std::memory_order_relaxed);
    slot.value = value;
    slot.type = type;
    const uint64_t handle = (uint64_t{nextStamp()} << 32) | index;
    slot.handle.store(handle, std::memory_order_release);
    return handle;
  }

  void recycle(uint64_t handle) {
    const std::lock_guard lock(mutex_);
    slotOf(handle)->nextFree = firstFree_;
    firstFree_ = static_cast<uint32_t>(handle);
    heldHandleCount.fetch_sub(1, std::memory_order_relaxed);
  }

private:
  uint32_t addSlot() {
    if (slotCount_ == UINT32_MAX) trapOutOfMemory();
    const uint32_t index = ++slotCount_;
    if (std::has_single_bit(index))
      chunks_[std::bit_width(index) - 1] =
          static_cast<Slot*>(glen_allocate_scratch(index * sizeof(Slot), alignof(Slot)));
    return index;
  }

  /// An odd step visits every 32-bit number before it repeats one. The start differs between runs,
  /// and between the libraries of one process.
  uint32_t nextStamp() {
    constexpr uint32_t Step = 0x9E3779B9;
    if (stamp_ == 0)
      stamp_ = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(this) ^ __builtin_ia32_rdtsc());
    return stamp_ += Step;
  }

  std::array<std::atomic<Slot*>, 32> chunks_ = {};
  Mutex mutex_;
  uint32_t slotCount_ = 0;
  uint32_t firstFree_ = 0;
  uint32_t stamp_ = 0;
};

constinit HandleTable table;

} // namespace
} // namespace glen::runtime

using namespace glen::runtime;

uint64_t glen_new_handle(void* value, int32_t type) { return table.add(value, type); }

HandleStatus glen_lock_handle(uint64_t handle, int32_t type) {
  Slot* slot = table.slotOf(handle);
  auto isGood = [&] { return slot->handle.load(std::memory_order_acquire) == handle; };
  if (!slot || !isGood()) return HandleStatus::Stale;
  if (!slot->lock.acquire()) return HandleStatus::LockedAlready;
  // It may have been taken during the wait.
  if (isGood() && slot->type == type) return HandleStatus::Locked;
  slot->lock.release();
  return HandleStatus::Stale;
}

void* glen_handle_value(uint64_t handle) { return table.slotOf(handle)->value; }

void glen_unlock_handle(uint64_t handle) { table.slotOf(handle)->lock.release(); }

void glen_retire_handle(uint64_t handle) {
  table.slotOf(handle)->handle.store(0, std::memory_order_relaxed);
  glen_unlock_handle(handle);
  table.recycle(handle);
}
