// Built with ThreadSanitizer.
#include "runtime/heap/heap.h"
#include "runtime/library.h"
#include "runtime/support/units.h"
#include "runtime/threads/pending_counts.h"
#include "runtime/threads/thread_count.h"
#include "runtime/threads/thread_state.h"
#include "tests/unit/runtime/generated_code.h"

#include <algorithm>
#include <atomic>
#include <gtest/gtest.h>
#include <latch>
#include <sstream>
#include <thread>
#include <vector>

namespace glen::runtime {
namespace {

constexpr int ThreadCount = 4;

class Threads : public testing::Test {
protected:
  void SetUp() override {
    setenv("GLEN_THREADS", std::to_string(ThreadCount).c_str(), 1);
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }
};

TEST_F(Threads, CountComesFromTheEnvironmentOrTheAffinity) {
  EXPECT_EQ(chooseThreadCount(), ThreadCount);
  std::jthread([] {
    cpu_set_t oneCore = {};
    CPU_SET(sched_getcpu(), &oneCore);
    ASSERT_EQ(sched_setaffinity(0, sizeof(oneCore), &oneCore), 0);
    for (const char* unusable : {"", "0", "-2", "3x"}) {
      setenv("GLEN_THREADS", unusable, 1);
      EXPECT_EQ(chooseThreadCount(), 1);
    }
  }).join();
}

TEST_F(Threads, EachRoundRunsOnce) {
  for (const int count : {0, 1, 2, 7, 10'000}) {
    std::vector<int> visits(count);
    parallelFor(count, [&](int32_t index) { ++visits[index]; });
    EXPECT_EQ(std::ranges::count(visits, 1), count);
  }
}

TEST_F(Threads, RoundsRunTogetherAndOnlyThenIsItParallel) {
  std::latch everyone(ThreadCount);
  parallelFor(ThreadCount, [&](int32_t /*index*/) {
    EXPECT_TRUE(isInParallel());
    everyone.arrive_and_wait();
  });
  EXPECT_FALSE(isInParallel());
}

TEST_F(Threads, SlowRoundDoesNotHoldUpTheRest) {
  std::latch mostRounds(950);
  std::atomic<int> finished = 0;
  parallelFor(1000, [&](int32_t index) {
    if (index == 0) mostRounds.wait();
    if (++finished <= 950) mostRounds.count_down();
  });
  EXPECT_EQ(finished, 1000);
}

TEST_F(Threads, LoopsNest) {
  std::vector<int> visits(20 * 20 * 20);
  parallelFor(20, [&](int32_t x) {
    parallelFor(20, [&](int32_t y) {
      parallelFor(20, [&](int32_t z) { ++visits[(x * 400) + (y * 20) + z]; });
    });
  });
  EXPECT_EQ(std::ranges::count(visits, 1), 8000);
}

TEST_F(Threads, CellsMoveBetweenThreads) {
  const uint64_t liveBefore = countLiveCells();
  const uint64_t allocationsBefore = publishCheckCounts().allocations;
  constexpr int Count = 5000;
  std::vector<abi::Header*> cells(Count);
  for (int round = 0; round < 10; ++round) {
    parallelFor(Count, [&](int32_t index) {
      cells[index] = glen_allocate(16 << (index % 13));
      cells[index]->typeIdOrLength = index;
    });
    EXPECT_EQ(countLiveCells(), liveBefore + Count);
    parallelFor(Count, [&](int32_t index) {
      abi::Header* cell = cells[Count - 1 - index];
      EXPECT_EQ(cell->typeIdOrLength, static_cast<uint32_t>(Count - 1 - index));
      glen_free(cell);
    });
  }
  EXPECT_EQ(countLiveCells(), liveBefore);
  EXPECT_EQ(publishCheckCounts().allocations, allocationsBefore + (10 * Count));
}

TEST_F(Threads, CThreadsRunLoopsAndLeaveNothingBehind) {
  const uint64_t liveBefore = countLiveCells();
  const auto work = [] {
    for (int round = 0; round < 50; ++round)
      parallelFor(100, [](int32_t /*index*/) { freeInline(allocateInline(32), 32); });
  };
  {
    const std::jthread first(work);
    const std::jthread second(work);
  }
  EXPECT_EQ(countLiveCells(), liveBefore);
}

TEST_F(Threads, DoNotDrawOnOneBlock) {
  // A size that no other test uses, so that there are no spare blocks to take over.
  constexpr size_t Size = 176;
  constexpr uintptr_t BlockSize = 256 * Kibibyte;
  std::vector<uintptr_t> blocks(ThreadCount);
  std::latch everyone(ThreadCount);
  parallelFor(ThreadCount, [&](int32_t index) {
    abi::Header* cell = allocateInline(Size);
    blocks[index] = reinterpret_cast<uintptr_t>(cell) / BlockSize;
    everyone.arrive_and_wait();
    freeInline(cell, Size);
  });
  std::ranges::sort(blocks);
  EXPECT_EQ(std::ranges::adjacent_find(blocks), blocks.end());
}

TEST_F(Threads, CopiesThatOutliveALoopAreCounted) {
  constexpr int Count = 10'000;
  abi::ArrayHeader* cell = glen_allocate_array(8, 1);
  cell->elementSizeOrCount = 1;
  parallelFor(Count, [&](int32_t /*index*/) {
    glen_retain_in_parallel(cell);
    glen_retain_in_parallel(cell);
    EXPECT_FALSE(glen_release_in_parallel(cell));
  });
  EXPECT_EQ(cell->elementSizeOrCount, 1U + Count);
  glen_free(&cell->header);
}

TEST_F(Threads, RoundsAppendToOneString) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    const Text stem("s");
    std::latch everyone(ThreadCount);
    parallelFor(ThreadCount, [&](int32_t index) {
      Sink* sink = glen_begin_text();
      glen_append_i64(sink, index);
      const Text suffix(glen_finish_text(sink));
      everyone.arrive_and_wait();
      EXPECT_EQ((stem + suffix).string(), "s" + std::to_string(index));
    });
    ASSERT_EQ(stem.buffer()->elementSizeOrCount, 1U);
  }
}

TEST_F(Threads, EachPrintStaysWhole) {
  constexpr int Count = 20'000;
  testing::internal::CaptureStdout();
  parallelFor(Count, [](int32_t index) {
    Sink* sink = glen_begin_print();
    glen_append_i64(sink, index);
    glen_append_string(sink, Text(" "));
    glen_append_i64(sink, -index);
    glen_append_string(sink, Text("\n"));
    glen_finish_print(sink);
  });
  glen_flush();
  std::istringstream output(testing::internal::GetCapturedStdout());
  int wholeLines = 0;
  for (int first = 0, second = 0; output >> first >> second && first == -second;) ++wholeLines;
  EXPECT_EQ(wholeLines, Count);
}

void trapOnEveryThread() {
  std::latch everyone(ThreadCount);
  parallelFor(ThreadCount, [&](int32_t /*index*/) {
    everyone.arrive_and_wait();
    glen_trap_division(TestSite);
  });
}

TEST_F(Threads, OneTrapIsReported) {
  EXPECT_EXIT(trapOnEveryThread(), testing::ExitedWithCode(abi::TrapStatus),
              "^main.glen:12:5: trap\\[division\\]: division by zero\n$");
}

} // namespace
} // namespace glen::runtime
