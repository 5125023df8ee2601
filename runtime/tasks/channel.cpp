// A bounded queue for any number of senders and receivers, after Dmitry Vyukov's design. A thread
// claims a position by advancing the head or the tail, and each slot's turn says whose it is next.
// No lock is taken, and a thread sleeps only when spinning has not helped.
#include "runtime/abi.h"
#include "runtime/support/units.h"
#include "runtime/tasks/library.h"
#include "runtime/text/copy_bytes.h"
#include "runtime/threads/futex.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <memory>
#include <sched.h>

namespace glen::runtime {
namespace {

/// The waits of a thread that expects another to get on soon, each longer than the last.
class Backoff {
public:
  explicit Backoff(unsigned firstStep = 0) : step_(firstStep) {}

  bool isSpent() const { return step_ >= LastStep; }

  void wait() {
    if (step_ >= FirstYield) sched_yield();
    for (unsigned spin = 0; step_ < FirstYield && spin < (1U << step_); ++spin)
      __builtin_ia32_pause();
    step_ += isSpent() ? 0 : 1;
  }

private:
  static constexpr unsigned FirstYield = 7;
  static constexpr unsigned LastStep = 11;
  unsigned step_;
};

/// The threads that wait for one kind of change. To tell of a change costs a load while none does.
class alignas(CacheLineSize) Sleepers {
public:
  /// Sleeps unless `hasChanged` holds once this thread has been counted.
  template <typename Test>
  void sleepUnless(Test hasChanged, const timespec* deadline) {
    const uint32_t epoch = epoch_.load();
    ++count_;
    if (!hasChanged()) sleepWhile(epoch_, epoch, deadline);
  }

  /// The count may include threads that no longer wait, which costs only a system call each.
  void wakeOne() {
    uint64_t count = count_.load();
    while (count > 0)
      if (count_.compare_exchange_weak(count, count - 1)) return wake(1);
  }

  void wakeAll() { wake(INT_MAX); }

private:
  [[gnu::noinline]] void wake(int most) {
    ++epoch_;
    wakeSleepers(epoch_, most);
  }

  std::atomic<uint32_t> epoch_ = 0;
  std::atomic<uint64_t> count_ = 0;
};

timespec now() {
  timespec time = {};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time;
}

timespec deadlineAfter(int64_t millis) {
  constexpr int64_t Billion = 1'000'000'000;
  const timespec start = now();
  const int64_t nanos = start.tv_nsec + (millis % 1000 * 1'000'000);
  return {start.tv_sec + (millis / 1000) + (nanos / Billion), nanos % Billion};
}

bool hasPassed(const timespec& deadline) {
  const timespec time = now();
  return std::pair(time.tv_sec, time.tv_nsec) >= std::pair(deadline.tv_sec, deadline.tv_nsec);
}

} // namespace

class Channel {
public:
  Channel(uint32_t capacity, uint32_t messageSize)
      : capacity_(capacity), messageSize_(messageSize),
        slotSize_(alignUp(sizeof(Turn) + messageSize, sizeof(Turn))),
        slots_(static_cast<std::byte*>(glen_allocate_scratch(capacity * slotSize_, sizeof(Turn)))) {
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { glen_free_scratch(slots_); }

  bool send(const void* message) {
    return (hasReceiver() && trySend(message)) || waitToSend(message);
  }

  bool receive(void* message, int64_t millis) {
    return tryReceive(message) || waitToReceive(message, millis);
  }

  void addEnd(bool isSender) {
    ++holderCount_;
    ++(isSender ? senderCount_ : receiverCount_);
  }

  bool closeEnd(bool isSender) {
    if (--(isSender ? senderCount_ : receiverCount_) > 0) return false;
    (isSender ? receivers_ : senders_).wakeAll();
    return true;
  }

  bool letGo() { return --holderCount_ == 0; }

private:
  /// A slot's index in the lower half, and the number of laps around the queue in the upper.
  using Position = uint64_t;
  static constexpr Position Lap = Position{1} << 32;
  /// Counts the times that a slot has been filled or emptied. So zeros are an empty queue.
  using Turn = std::atomic<uint32_t>;
  /// The two turns of each lap, in order.
  enum class Action : uint8_t { Fill, Empty };

  static uint32_t turnOf(Position position, Action action) {
    return (2 * static_cast<uint32_t>(position / Lap)) + static_cast<uint32_t>(action);
  }
  static void pass(Turn& turn) {
    turn.store(turn.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  static Position startOfLap(Position position) { return position & ~(Lap - 1); }
  Position after(Position position) const {
    return static_cast<uint32_t>(position) + 1 < capacity_ ? position + 1
                                                           : startOfLap(position) + Lap;
  }
  Turn& turnAt(Position position) {
    return *reinterpret_cast<Turn*>(slots_ + (static_cast<uint32_t>(position) * slotSize_));
  }

  bool hasReceiver() const { return receiverCount_.load(std::memory_order_relaxed) > 0; }
  bool isEmpty() const { return head_.load() == tail_.load(); }
  bool isFull() const { return head_.load() + Lap == tail_.load(); }

  [[gnu::noinline]] bool waitToSend(const void* message) {
    for (Backoff backoff = patience(); hasReceiver();) {
      backoff.wait();
      if (trySend(message)) return true;
      if (backoff.isSpent())
        senders_.sleepUnless([&] { return !isFull() || receiverCount_ == 0; }, nullptr);
    }
    return false;
  }

  [[gnu::noinline]] bool waitToReceive(void* message, int64_t millis) {
    if (millis == 0) return receiveUnlessEmpty(message);
    const timespec deadline = millis > 0 ? deadlineAfter(millis) : timespec{};
    for (Backoff backoff = patience();;) {
      backoff.wait();
      if (tryReceive(message)) return true;
      if (senderCount_ == 0 || (millis > 0 && hasPassed(deadline)))
        return receiveUnlessEmpty(message);
      if (backoff.isSpent())
        receivers_.sleepUnless([&] { return !isEmpty() || senderCount_ == 0; },
                               millis > 0 ? &deadline : nullptr);
    }
  }

  /// A thread that follows on the heels of another takes each cache line from it several times. So
  /// where there is room, it first waits for the other to get some way ahead.
  Backoff patience() const {
    constexpr unsigned SlotsPerSpin = 8;
    constexpr unsigned LongestFirstStep = 6;
    return Backoff(std::min<unsigned>(std::bit_width(capacity_ / SlotsPerSpin), LongestFirstStep));
  }

  /// Claims the next slot of `end`. Gives null if that is not ready for `action`, or if another
  /// thread gets there first. It does not read the other end, which would slow the threads that
  /// work there.
  Turn* claim(std::atomic<Position>& end, Action action) {
    Position position = end.load(std::memory_order_relaxed);
    Turn& turn = turnAt(position);
    if (turn.load(std::memory_order_acquire) != turnOf(position, action) ||
        !end.compare_exchange_strong(position, after(position)))
      return nullptr;
    prefetchAfter(turn);
    return &turn;
  }

  /// The slots ahead are in the cache of the thread that used them last, and the next claim would
  /// wait for them. In a short queue, that thread may not be done with them.
  void prefetchAfter(const Turn& turn) const {
    constexpr size_t Distance = 4 * CacheLineSize;
    if (capacity_ * slotSize_ < 16 * Distance) return;
    asm("prefetchw %c1(%0)" : : "r"(&turn), "i"(Distance));
  }

  /// A sender that is still copying hides the messages after its own, and so is waited for.
  bool receiveUnlessEmpty(void* message) {
    for (Backoff backoff; !isEmpty(); backoff.wait())
      if (tryReceive(message)) return true;
    return false;
  }

  [[gnu::always_inline]] bool trySend(const void* message) {
    Turn* turn = claim(tail_, Action::Fill);
    if (!turn) return false;
    copyMessage(turn + 1, message);
    pass(*turn);
    receivers_.wakeOne();
    return true;
  }

  [[gnu::always_inline]] bool tryReceive(void* message) {
    Turn* turn = claim(head_, Action::Empty);
    if (!turn) return false;
    copyMessage(message, turn + 1);
    pass(*turn);
    senders_.wakeOne();
    return true;
  }

  void copyMessage(void* target, const void* source) const {
    copyBytes(static_cast<char*>(target), {static_cast<const char*>(source), messageSize_});
  }

  uint32_t capacity_;
  uint32_t messageSize_;
  size_t slotSize_;
  std::byte* slots_;
  std::atomic<int64_t> senderCount_ = 1;
  std::atomic<int64_t> receiverCount_ = 1;
  std::atomic<int64_t> holderCount_ = 2;
  alignas(CacheLineSize) std::atomic<Position> head_ = 0;
  alignas(CacheLineSize) std::atomic<Position> tail_ = 0;
  Sleepers senders_;
  Sleepers receivers_;
};

} // namespace glen::runtime

using namespace glen::runtime;

Channel* glen_new_channel(int32_t capacity, int32_t messageSize) {
  return std::construct_at(
      static_cast<Channel*>(glen_allocate_scratch(sizeof(Channel), alignof(Channel))), capacity,
      messageSize);
}

bool glen_send_message(Channel* channel, const void* message) { return channel->send(message); }

bool glen_receive_message(Channel* channel, void* message, int64_t millis) {
  return channel->receive(message, millis);
}

void glen_add_channel_end(Channel* channel, bool isSender) { channel->addEnd(isSender); }

bool glen_close_channel_end(Channel* channel, bool isSender) { return channel->closeEnd(isSender); }

bool glen_let_go_of_channel(Channel* channel) { return channel->letGo(); }

void glen_free_channel(Channel* channel) {
  std::destroy_at(channel);
  glen_free_scratch(channel);
}
