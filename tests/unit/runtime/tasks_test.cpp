// Built with ThreadSanitizer, which reports any access that the runtime fails to order.
#include "runtime/heap/heap.h"
#include "runtime/tasks/library.h"
#include "runtime/threads/thread_state.h"
#include "tests/unit/runtime/generated_code.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <gtest/gtest.h>
#include <latch>
#include <thread>
#include <vector>

namespace glen::runtime {
namespace {

constexpr int ThreadCount = 4;
constexpr int64_t ForEver = -1;

/// Runs `work(index)` on that many threads at once, and waits for them.
template <typename Work>
void onThreads(int count, Work work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(work, index);
}

void leave(Channel* channel, bool isSender) {
  glen_close_channel_end(channel, isSender);
  if (glen_let_go_of_channel(channel)) glen_free_channel(channel);
}

class ChannelOfCapacity : public testing::TestWithParam<int32_t> {};

INSTANTIATE_TEST_SUITE_P(Tasks, ChannelOfCapacity, testing::Values(1, 7, 1024));

TEST_P(ChannelOfCapacity, GivesEachMessageOnceAndInItsSendersOrder) {
  constexpr int CountEach = 3000;
  std::vector<int> visits(ThreadCount * CountEach);
  Channel* channel = glen_new_channel(GetParam(), sizeof(int));
  for (int clone = 1; clone < ThreadCount; ++clone)
    for (const bool isSender : {true, false}) glen_add_channel_end(channel, isSender);
  const auto send = [&](int sender) {
    for (int message = sender * CountEach; message < (sender + 1) * CountEach; ++message) {
      ++visits[message];
      EXPECT_TRUE(glen_send_message(channel, &message));
    }
  };
  const auto receive = [&] {
    std::array<int, ThreadCount> latest = {};
    for (int message = 0; glen_receive_message(channel, &message, ForEver);) {
      EXPECT_LE(std::exchange(latest[message / CountEach], message), message);
      ++visits[message];
    }
  };
  onThreads(2 * ThreadCount, [&](int index) {
    const bool isSender = index < ThreadCount;
    isSender ? send(index) : receive();
    leave(channel, isSender);
  });
  EXPECT_EQ(std::ranges::count(visits, 2), ThreadCount * CountEach);
}

TEST_P(ChannelOfCapacity, HoldsThatManyOnEveryLap) {
  Channel* channel = glen_new_channel(GetParam(), sizeof(int));
  int message = 0;
  for (int lap = 0; lap < 3; ++lap) {
    for (int sent = 0; sent < GetParam(); ++sent) ASSERT_TRUE(glen_send_message(channel, &sent));
    int count = 0;
    while (glen_receive_message(channel, &message, 0)) EXPECT_EQ(message, count++);
    EXPECT_EQ(count, GetParam());
  }
  EXPECT_FALSE(glen_receive_message(channel, &message, 2));
  for (const bool isSender : {true, false}) leave(channel, isSender);
}

TEST(Tasks, AWaitOnAChannelEndsWhenTheOtherEndGoes) {
  for (const bool waitsToSend : {true, false}) {
    for (int attempt = 0; attempt < 40; ++attempt) {
      Channel* channel = glen_new_channel(1, sizeof(int));
      int message = 0;
      if (waitsToSend) ASSERT_TRUE(glen_send_message(channel, &message));
      const std::jthread waiter([&] {
        EXPECT_FALSE(waitsToSend ? glen_send_message(channel, &message)
                                 : glen_receive_message(channel, &message, ForEver));
        leave(channel, waitsToSend);
      });
      // This catches the waiter at different points between spinning and sleeping.
      std::this_thread::sleep_for(std::chrono::microseconds(attempt * 20));
      leave(channel, !waitsToSend);
    }
  }
}

TEST(Tasks, AMutexLosesNoUpdateAndItsLastHolderSeesThemAll) {
  constexpr int CountEach = 5000;
  auto* total = static_cast<int*>(glen_new_box(sizeof(int)));
  *total = 0;
  for (int clone = 1; clone < ThreadCount; ++clone) glen_hold_box(total);
  int seen = 0;
  onThreads(ThreadCount, [&](int /*index*/) {
    for (int round = 0; round < CountEach; ++round) {
      ASSERT_TRUE(glen_lock_box(total));
      ++*total;
      glen_unlock_box(total);
    }
    if (!glen_let_go_of_box(total)) return;
    seen += *total;
    glen_free_box(total);
  });
  EXPECT_EQ(seen, ThreadCount * CountEach);
}

TEST(Tasks, AnIterationCannotTakeALockThatItsLoopIsUnder) {
  setenv("GLEN_THREADS", std::to_string(ThreadCount).c_str(), 1);
  void* box = glen_new_box(0);
  ASSERT_TRUE(glen_lock_box(box));
  std::latch everyone(ThreadCount);
  parallelFor(ThreadCount, [&](int32_t /*index*/) {
    everyone.arrive_and_wait();
    EXPECT_FALSE(glen_lock_box(box));
  });
  glen_unlock_box(box);
  glen_free_box(box);
}

/// Each replaces the cell in its box, which another thread made, with one of its own.
void replaceCell(void* box) {
  abi::Header*& cell = *static_cast<abi::Header**>(box);
  abi::Header* next = allocateInline(32);
  next->typeIdOrLength = cell->typeIdOrLength + 1;
  freeInline(std::exchange(cell, next), 32);
}

TEST(Tasks, AJoinedTaskHandsBackItsResultAndItsFreeCells) {
  const uint64_t liveBefore = countLiveCells();
  onThreads(ThreadCount, [](int /*index*/) {
    auto* box = static_cast<abi::Header**>(glen_new_box(sizeof(abi::Header*)));
    *box = allocateInline(32);
    (*box)->typeIdOrLength = 0;
    for (int round = 0; round < 20; ++round) {
      ASSERT_TRUE(glen_start_task(static_cast<void*>(box), replaceCell));
      glen_join_task(static_cast<void*>(box));
    }
    EXPECT_EQ((*box)->typeIdOrLength, 20U);
    freeInline(*box, 32);
    glen_free_box(static_cast<void*>(box));
  });
  EXPECT_EQ(countLiveCells(), liveBefore);
}

TEST(Tasks, ADetachedTaskAndItsStarterFreeTheBoxOnce) {
  constexpr int Count = 50;
  static std::atomic<int> frees;
  frees = 0;
  const auto letGo = [](void* box) {
    if (!glen_let_go_of_box(box)) return;
    glen_free_box(box);
    ++frees;
  };
  for (int task = 0; task < Count; ++task) {
    void* box = glen_new_box(0);
    glen_hold_box(box);
    ASSERT_TRUE(glen_start_task(box, letGo));
    glen_detach_task(box);
    letGo(box);
  }
  while (runningTaskCount > 0) std::this_thread::yield();
  EXPECT_EQ(frees, Count);
}

TEST(Tasks, ASentStringSharesNoCountWithTheSendersCopies) {
  constexpr int Count = 500;
  const Text original(std::string(300, 'a'));
  Channel* channel = glen_new_channel(4, sizeof(abi::Str));
  const std::jthread receiver([&] {
    for (abi::Str text = {}; glen_receive_message(channel, &text, ForEver);)
      EXPECT_EQ((Text(text) + Text("b")).string(), std::string(300, 'a') + "b");
    leave(channel, /*isSender=*/false);
  });
  for (int round = 0; round < Count; ++round) {
    abi::Str copy = original;
    ++copy.buffer->elementSizeOrCount;
    glen_sever_string(&copy);
    glen_end_send();
    EXPECT_NE(copy.buffer, original.buffer());
    EXPECT_TRUE(glen_send_message(channel, &copy));
  }
  leave(channel, /*isSender=*/true);
  EXPECT_EQ(original.buffer()->elementSizeOrCount, 1U);
}

TEST(Tasks, OneThreadTakesAHandleAndTheOthersFindItStale) {
  constexpr int32_t Type = 7;
  std::vector<int> takes(200);
  std::vector<uint64_t> handles;
  handles.reserve(takes.size());
  for (int& count : takes) handles.push_back(glen_new_handle(&count, Type));
  onThreads(ThreadCount, [&](int /*index*/) {
    for (const uint64_t handle : handles) {
      if (glen_lock_handle(handle, Type) != HandleStatus::Locked) continue;
      ++*static_cast<int*>(glen_handle_value(handle));
      glen_retire_handle(handle);
      // This takes over the slot while other threads still look there.
      const uint64_t successor = glen_new_handle(nullptr, Type);
      ASSERT_EQ(glen_lock_handle(successor, Type), HandleStatus::Locked);
      glen_retire_handle(successor);
    }
  });
  EXPECT_EQ(std::ranges::count(takes, 1), std::ssize(takes));
}

} // namespace
} // namespace glen::runtime
