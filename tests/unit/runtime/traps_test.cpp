#include "runtime/threads/stack_guard.h"
#include "tests/unit/runtime/generated_code.h"

#include <csignal>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <thread>

namespace glen::runtime {
namespace {

testing::ExitedWithCode trapped() { return testing::ExitedWithCode(abi::TrapStatus); }

[[gnu::noinline]] int64_t recurse(int64_t depth) {
  volatile int64_t frame = depth;
  return depth == INT64_MAX ? 0 : recurse(depth + 1) + frame;
}

void overflow(void* /*object*/ = nullptr, uint32_t /*site*/ = 0) { recurse(0); }

template <typename Body>
void runGuarded(Body body) {
  const StackGuard guard;
  installStackOverflowHandler();
  body();
}

void overflowOnWorker() {
  setenv("GLEN_THREADS", "2", 1);
  const std::thread::id starter = std::this_thread::get_id();
  parallelFor(2, [&](int32_t /*index*/) {
    if (std::this_thread::get_id() == starter) pause();
    overflow();
  });
}

void touchForbiddenPage() {
  const rlimit noCore = {};
  setrlimit(RLIMIT_CORE, &noCore);
  void* page = mmap(nullptr, PageSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *static_cast<volatile char*>(page) = 1;
}

struct Chain {
  int left;
  int unwound = 0;
};

/// Has the shape of a generated drop.
[[gnu::noinline]] void dropChain(void* object, uint32_t site) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < glen_thread.stackLimit)
    return glen_on_new_stack(dropChain, object, site);
  auto& chain = *static_cast<Chain*>(object);
  if (--chain.left > 0) dropChain(object, site);
  if (site == TestSite) ++chain.unwound;
}

TEST(TrapDeathTest, EachNamesItsKindAndSite) {
  EXPECT_EXIT(glen_trap_bounds_unsigned(UINT64_MAX, 3, TestSite), trapped(),
              "^main.glen:12:5: trap\\[bounds\\]: index 18446744073709551615 .* length 3\n$");
  EXPECT_EXIT(glen_trap_slice(4, 5, 6, TestSite), trapped(), "trap\\[bounds\\].*5.*4.*6");
  EXPECT_EXIT(glen_trap_full(8, TestSite), trapped(), "trap\\[bounds\\].*full.*8");
  EXPECT_EXIT(glen_trap_empty(TestSite), trapped(), "trap\\[bounds\\].*no element");
  EXPECT_EXIT(glen_trap_negative_size(-1, TestSite), trapped(), "trap\\[bounds\\].*-1");
  EXPECT_EXIT(glen_trap_stale("the `Ship` that this refers to", nullptr, 0), trapped(),
              "^other.glen:1:1: trap\\[stale\\]");
  EXPECT_EXIT(glen_trap_division(TestSite), trapped(), "trap\\[division\\]");
  EXPECT_EXIT(glen_trap_panic(Text(std::string(5000, 'x')), TestSite), trapped(),
              "trap\\[panic\\]: x{5000}\n$");
}

TEST(StackDeathTest, OverflowTrapsOnEveryKindOfStack) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const char* message = "^trap\\[stack\\]";
  EXPECT_EXIT(runGuarded([] { overflow(); }), trapped(), message);
  EXPECT_EXIT(runGuarded(overflowOnWorker), trapped(), message);
  EXPECT_EXIT(runGuarded([] { glen_on_new_stack(overflow, nullptr, 0); }), trapped(), message);
}

TEST(StackDeathTest, OtherFaultsKeepTheirSignal) {
  EXPECT_EXIT(runGuarded(touchForbiddenPage), testing::KilledBySignal(SIGSEGV), "");
}

TEST(Stack, DeepDropMovesToNewSegments) {
  // A C thread gets its limit when it first uses the heap.
  std::jthread([] {
    glen_free(glen_allocate(16));
    const uintptr_t limit = glen_thread.stackLimit;
    Chain chain = {.left = 3'000'000};
    dropChain(&chain, TestSite);
    EXPECT_EQ(chain.unwound, 3'000'000);
    EXPECT_EQ(glen_thread.stackLimit, limit);
  }).join();
}

} // namespace
} // namespace glen::runtime
