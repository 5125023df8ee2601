#include "runtime/heap/heap.h"
#include "runtime/library.h"
#include "tests/unit/runtime/generated_code.h"

#include <gtest/gtest.h>
#include <set>

namespace glen::runtime {
namespace {

int32_t find(std::string_view text, std::string_view needle) {
  return glen_find_bytes(text.data(), text.size(), needle.data(), needle.size());
}

TEST(Strings, CopiesEveryLength) {
  const std::string letters = "abcdefghijklmnopqrstuvwxyz0123456789";
  for (size_t length = 0; length <= letters.size(); ++length)
    EXPECT_EQ(Text(letters.substr(0, length)).string(), letters.substr(0, length));
}

TEST(Strings, AppendingInPlaceLeavesOtherCopiesAlone) {
  const Text stem("ab");
  const Text first = stem + Text("c");
  const Text second = stem + Text("d");
  EXPECT_EQ(first.buffer(), stem.buffer());
  EXPECT_EQ(stem.string(), "ab");
  EXPECT_EQ(first.string(), "abc");
  EXPECT_EQ(second.string(), "abd");
  EXPECT_EQ((first + first).string(), "abcabc");
}

TEST(Strings, ConstantBufferIsNeverWritten) {
  static constexpr struct {
    abi::ArrayHeader header = {.header = {.generation = 1, .typeIdOrLength = 2}, .capacity = 8};
    char bytes[8] = "hi";
  } Constant;
  const Text constant(abi::Str{const_cast<abi::ArrayHeader*>(&Constant.header), 0, 2});
  EXPECT_EQ((constant + Text("!")).string(), "hi!");
  EXPECT_EQ((constant + Text("")).buffer(), &Constant.header);
}

TEST(Strings, RepeatedAppendingAllocatesRarelyAndLeaksNothing) {
  const uint64_t liveBefore = countLiveCells();
  {
    const Text piece("xy");
    Text text("");
    const uint64_t before = glen_thread.allocations;
    for (int round = 0; round < 1'000'000; ++round) text = text + piece;
    EXPECT_LT(glen_thread.allocations - before, 40U);
    EXPECT_EQ(text.string().size(), 2'000'000U);
  }
  EXPECT_EQ(countLiveCells(), liveBefore);
}

TEST(Strings, InterpolationAllocatesOnce) {
  const std::string longPart(200'000, 'x');
  const Text part(longPart);
  for (int round = 0; round < 2; ++round) {
    const uint64_t before = glen_thread.allocations;
    Sink* sink = glen_begin_text();
    glen_append_i64(sink, -7);
    glen_append_string(sink, part);
    glen_append_bool(sink, true);
    glen_append_u64(sink, UINT64_MAX);
    glen_append_f32(sink, 0.1F);
    glen_append_f64(sink, 2.0);
    const Text text(glen_finish_text(sink));
    EXPECT_EQ(text.string(), "-7" + longPart + "true184467440737095516150.12.0");
    EXPECT_EQ(glen_thread.allocations, before + 1);
  }
}

TEST(Strings, NewStringIsZeroed) {
  EXPECT_EQ(Text("soiled").string(), "soiled");
  EXPECT_EQ(Text(glen_zeroed_string(6)).string(), std::string(6, '\0'));
}

TEST(Strings, FindsTheFirstNeedle) {
  EXPECT_EQ(find("banana", "n"), 2);
  EXPECT_EQ(find("banana", "ana"), 1);
  EXPECT_EQ(find("banana", ""), 0);
  EXPECT_EQ(find("banana", "nab"), -1);
  EXPECT_EQ(find("", "a"), -1);
}

TEST(Hash, DependsOnTheBytesAlone) {
  const Text whole("a heron");
  abi::Str part = whole;
  part.offset = 2;
  part.length = 5;
  EXPECT_EQ(glen_hash_string(part), glen_hash_string(Text("heron")));
  EXPECT_NE(glen_hash_string(part), glen_hash_string(whole));
}

TEST(Hash, DependsOnEveryByteAndTheLength) {
  std::set<uint64_t> hashes;
  size_t textCount = 0;
  for (size_t length = 0; length <= 40; ++length) {
    for (size_t changed = 0; changed <= length; ++changed, ++textCount) {
      std::string bytes(length, '\0');
      if (changed < length) bytes[changed] = 'x';
      hashes.insert(glen_hash_string(Text(bytes)));
    }
  }
  EXPECT_EQ(hashes.size(), textCount);
}

TEST(Hash, SeedsDiffer) {
  std::set<uint64_t> seeds;
  for (int round = 0; round < 100; ++round) seeds.insert(glen_random_seed());
  EXPECT_EQ(seeds.size(), 100U);
}

TEST(StringsDeathTest, LengthPastIntMaxTraps) {
  EXPECT_EXIT(glen_zeroed_string(int64_t{INT32_MAX} + 1), testing::ExitedWithCode(abi::TrapStatus),
              "^trap\\[memory\\]");
}

} // namespace
} // namespace glen::runtime
