#include "runtime/heap/heap.h"
#include "runtime/heap/size_classes.h"
#include "runtime/library.h"
#include "tests/unit/runtime/generated_code.h"

#include <cstring>
#include <fstream>
#include <gtest/gtest.h>
#include <random>
#include <sys/resource.h>
#include <vector>

namespace glen::runtime {
namespace {

struct MemoryUse {
  size_t addressSpace;
  size_t resident;
};

MemoryUse memoryUse() {
  size_t mappedPages = 0;
  size_t residentPages = 0;
  std::ifstream("/proc/self/statm") >> mappedPages >> residentPages;
  return {.addressSpace = mappedPages * PageSize, .resident = residentPages * PageSize};
}

long pageFaultCount() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

void limitAddressSpaceGrowth(size_t bytes) {
  const rlim_t most = memoryUse().addressSpace + bytes;
  const rlimit limit = {.rlim_cur = most, .rlim_max = most};
  setrlimit(RLIMIT_AS, &limit);
}

abi::Header* allocateFilled(size_t size, uint8_t filler = 0xFF) {
  abi::Header* cell = glen_allocate(size);
  std::memset(cell + 1, filler, size - sizeof(abi::Header));
  return cell;
}

/// Cells linked through their own memory, so that holding them takes none besides.
abi::FreeCell* allocateChain(size_t cellSize, size_t totalSize) {
  abi::FreeCell* chain = nullptr;
  for (size_t size = 0; size < totalSize; size += cellSize) {
    auto* cell = reinterpret_cast<abi::FreeCell*>(allocateFilled(cellSize));
    cell->next = std::exchange(chain, cell);
  }
  return chain;
}

void freeChain(abi::FreeCell* chain) {
  while (chain) glen_free(&std::exchange(chain, chain->next)->header);
}

/// Frees all of a chain but one cell in every `period`, and gives the chain of those.
abi::FreeCell* thinOut(abi::FreeCell* chain, size_t period) {
  abi::FreeCell* survivors = nullptr;
  for (size_t index = 0; chain; ++index) {
    abi::FreeCell* cell = std::exchange(chain, chain->next);
    if (index % period == 0)
      cell->next = std::exchange(survivors, cell);
    else
      glen_free(&cell->header);
  }
  return survivors;
}

std::vector<Reference> referencesTo(abi::FreeCell* chain) {
  std::vector<Reference> references;
  for (; chain; chain = chain->next) references.emplace_back(&chain->header);
  return references;
}

size_t countLive(const std::vector<Reference>& references) {
  return std::ranges::count_if(references, &Reference::isLive);
}

/// Whether each cell still has what `allocateChain` left after its link.
bool isStillFilled(const abi::FreeCell* chain, size_t cellSize) {
  for (; chain; chain = chain->next) {
    const std::span rest(reinterpret_cast<const uint8_t*>(chain + 1), cellSize - sizeof(*chain));
    if (std::ranges::count(rest, 0xFF) != std::ssize(rest)) return false;
  }
  return true;
}

TEST(SizeClasses, EachSizeGetsTheLeastClassThatHoldsIt) {
  for (size_t bytes = abi::SmallestCell; bytes < LargestCell; bytes += 1 + (bytes / 1000)) {
    const SizeClass sizeClass = sizeClassFor(bytes);
    ASSERT_GE(sizeOfClass(sizeClass), bytes);
    ASSERT_LT(sizeOfClass(sizeClass - 1), bytes);
    ASSERT_EQ(sizeClassFor(sizeOfClass(sizeClass)), sizeClass);
  }
}

class HeapBySize : public testing::TestWithParam<size_t> {};

INSTANTIATE_TEST_SUITE_P(Sizes, HeapBySize,
                         testing::Values(16, 256, 257, 5000, LargestBlockCell, LargestBlockCell + 1,
                                         3 * Mebibyte),
                         testing::PrintToStringParamName());

TEST_P(HeapBySize, ReferenceStaysStaleThroughEveryGeneration) {
  abi::Header* first = glen_allocate(GetParam());
  const Reference reference(first);
  glen_free(first);
  for (int round = 0; round < 200'000; ++round) {
    abi::Header* cell = glen_allocate(GetParam());
    ASSERT_NE(cell->generation, 0);
    ASSERT_FALSE(reference.isLive());
    glen_free(cell);
  }
}

TEST_P(HeapBySize, ReferencesStayStaleWhenPagesAreReleasedAndReused) {
  std::vector<Reference> stale;
  for (int round = 0; round < 3; ++round) {
    abi::FreeCell* chain = allocateChain(GetParam(), Mebibyte);
    for (const Reference& reference : stale) ASSERT_FALSE(reference.isLive());
    for (abi::FreeCell* cell = chain; cell; cell = cell->next) stale.emplace_back(&cell->header);
    freeChain(chain);
    relieveMemoryPressure();
    for (const Reference& reference : stale) ASSERT_FALSE(reference.isLive());
  }
}

TEST_P(HeapBySize, FreedMemoryGoesBackToTheSystem) {
  const size_t before = memoryUse().resident;
  abi::FreeCell* chain = allocateChain(GetParam(), 64 * Mebibyte);
  ASSERT_GT(memoryUse().resident, before + (48 * Mebibyte));
  freeChain(chain);
  EXPECT_LT(memoryUse().resident, before + (16 * Mebibyte));
}

/// Among these are cells whose link is on the page after their header, and cells of many pages.
class SparseBlocks : public testing::TestWithParam<size_t> {
protected:
  /// Leaves a survivor in about every 100 KiB.
  static size_t period() { return 2 + (100 * Kibibyte / GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(Sizes, SparseBlocks, testing::Values(16, 24, 200, 1100, 5000, 20'000),
                         testing::PrintToStringParamName());

TEST_P(SparseBlocks, KeepSurvivorsAndStaleReferencesThroughTrimsAndRevivals) {
  const uint64_t liveBefore = countLiveCells();
  std::vector<Reference> references;
  std::vector<abi::FreeCell*> survivors;
  size_t survivorCount = 0;
  for (int round = 0; round < 4; ++round) {
    abi::FreeCell* chain = allocateChain(GetParam(), Mebibyte);
    ASSERT_EQ(countLive(references), survivorCount);
    std::ranges::copy(referencesTo(chain), std::back_inserter(references));
    survivors.push_back(thinOut(chain, period()));
    survivorCount += referencesTo(survivors.back()).size();
    relieveMemoryPressure();
    ASSERT_EQ(countLive(references), survivorCount);
    ASSERT_EQ(countLiveCells(), liveBefore + survivorCount);
  }
  for (abi::FreeCell* chain : survivors) {
    EXPECT_TRUE(isStillFilled(chain, GetParam()));
    freeChain(chain);
  }
  EXPECT_EQ(countLiveCells(), liveBefore);
  abi::FreeCell* successors = allocateChain(GetParam(), 2 * Mebibyte);
  EXPECT_EQ(countLive(references), 0U);
  freeChain(successors);
}

TEST_P(SparseBlocks, NeverBringBackARetiredCell) {
  const uint64_t liveBefore = countLiveCells();
  abi::FreeCell* chain = allocateChain(GetParam(), Mebibyte);
  std::vector<const abi::Header*> retired;
  size_t index = 0;
  for (abi::FreeCell* cell = chain; cell; cell = cell->next, ++index) {
    if (index % period() != period() / 2) continue;
    cell->header.generation = UINT16_MAX;
    retired.push_back(&cell->header);
  }
  const size_t resident = memoryUse().resident;
  abi::FreeCell* survivors = thinOut(chain, period());
  relieveMemoryPressure();
  ASSERT_LT(memoryUse().resident, resident - (Mebibyte / 4));
  abi::FreeCell* successors = allocateChain(GetParam(), 2 * Mebibyte);
  for (const abi::Header* header : retired) EXPECT_EQ(header->generation, 0);
  for (abi::FreeCell* cell = successors; cell; cell = cell->next)
    ASSERT_NE(cell->header.generation, 0);
  freeChain(successors);
  freeChain(survivors);
  EXPECT_EQ(countLiveCells(), liveBefore);
}

TEST(Heap, SurvivorsOfDriftingSizesHoldOnlyTheirOwnPages) {
  constexpr size_t BatchSize = 8 * Mebibyte;
  constexpr size_t BytesPerSurvivor = 200 * Kibibyte;
  const size_t before = memoryUse().resident;
  std::vector<abi::FreeCell*> survivors;
  for (size_t size = 64; size <= 256; size += abi::Granule)
    survivors.push_back(thinOut(allocateChain(size, BatchSize), BytesPerSurvivor / size));
  // Whole blocks would take 200 MiB, and a page for each survivor takes 4.
  EXPECT_LT(memoryUse().resident, before + (24 * Mebibyte));
  for (abi::FreeCell* chain : survivors) freeChain(chain);
}

TEST(Heap, LiveCellsNeverOverlap) {
  struct Filled {
    abi::Header* cell;
    size_t size;
    uint8_t filler;
  };
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::vector<Filled> slots(2000);
  for (int round = 0; round < 100'000; ++round) {
    Filled& slot = slots[random() % slots.size()];
    if (slot.cell) {
      const auto* bytes = reinterpret_cast<uint8_t*>(slot.cell);
      ASSERT_EQ(bytes[sizeof(abi::Header)], slot.filler);
      ASSERT_EQ(bytes[slot.size - 1], slot.filler);
      glen_free(slot.cell);
    }
    slot.size = usableSizeFor(abi::SmallestCell + (random() % (size_t{1} << (random() % 18))));
    slot.filler = random();
    slot.cell = allocateFilled(slot.size, slot.filler);
  }
  for (const Filled& slot : slots) glen_free(slot.cell);
}

TEST(Heap, InlineAndCalledPathsShareCells) {
  abi::Header* cell = allocateInline(40);
  glen_free(cell);
  EXPECT_EQ(glen_allocate(33), cell);
  freeInline(cell, 40);
  EXPECT_EQ(allocateInline(40), cell);
  freeInline(cell, 40);
}

TEST(Heap, ArrayHasItsHeaderAndAlignedElements) {
  for (const int32_t capacity : {200, 5000, 1'000'000}) {
    abi::ArrayHeader* array = glen_allocate_array(capacity, 4);
    EXPECT_EQ(array->header.typeIdOrLength, 0U);
    EXPECT_EQ(array->capacity, static_cast<uint32_t>(capacity));
    EXPECT_EQ(array->elementSizeOrCount, 4U);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(array + 1) % CacheLineSize, 0U);
    glen_free(&array->header);
  }
}

TEST(Heap, ReusedLargeArrayDoesNotFaultAgain) {
  for (const size_t size : {1 * Mebibyte, 20 * Mebibyte}) {
    for (int round = 0; round < 2; ++round) glen_free(allocateFilled(size));
    const long before = pageFaultCount();
    for (int round = 0; round < 50; ++round) glen_free(allocateFilled(size));
    EXPECT_LT(pageFaultCount() - before, 20);
  }
}

TEST(Heap, CellsOutOfGenerationsDoNotPileUp) {
  constexpr size_t Size = LargestBlockCell;
  glen_free(allocateFilled(Size));
  const size_t before = memoryUse().resident;
  for (int round = 0; round < 10'000'000; ++round)
    glen_free(round % 20'000 == 0 ? allocateFilled(Size) : glen_allocate(Size));
  EXPECT_LT(memoryUse().resident, before + (2 * Mebibyte));
}

TEST(Heap, IdleMemoryMakesWayForAnotherSize) {
  const size_t before = memoryUse().resident;
  for (int round = 0; round < 3; ++round) freeChain(allocateChain(48, 64 * Mebibyte));
  abi::FreeCell* chain = allocateChain(96, 64 * Mebibyte);
  EXPECT_LT(memoryUse().resident, before + (76 * Mebibyte));
  freeChain(chain);
}

TEST(Heap, CountsLiveCellsAndAllocations) {
  const uint64_t liveBefore = countLiveCells();
  const uint64_t allocationsBefore = glen_thread.allocations;
  const std::vector cells = {glen_allocate(24), glen_allocate(3000), glen_allocate(Mebibyte)};
  EXPECT_EQ(glen_thread.allocations, allocationsBefore + 3);
  for (int round = 0; round < 100'000; ++round) freeInline(allocateInline(24), 24);
  EXPECT_EQ(countLiveCells(), liveBefore + 3);
  for (abi::Header* cell : cells) glen_free(cell);
  EXPECT_EQ(countLiveCells(), liveBefore);
}

TEST(Heap, RelocatesAHugeArray) {
  constexpr size_t Size = 40 * Mebibyte;
  abi::Header* source = allocateFilled(Size, 7);
  abi::Header* target = allocateFilled(Size + 1, 9);
  const Reference reference(source);
  auto* copy = reinterpret_cast<std::byte*>(target + 1);
  const size_t count = Size - sizeof(abi::Header);
  glen_relocate(copy, reinterpret_cast<std::byte*>(source + 1), count);
  EXPECT_EQ(static_cast<size_t>(std::count(copy, copy + count, std::byte{7})), count);
  EXPECT_EQ(copy[count], std::byte{9});
  EXPECT_TRUE(reference.isLive());
  glen_free(source);
  glen_free(target);
}

TEST(Heap, RelocatesLargeColumns) {
  constexpr size_t Used = Mebibyte + 8;
  constexpr size_t Stride = 2 * Used;
  abi::Header* source = allocateFilled(3 * Stride, 7);
  abi::Header* target = allocateFilled(3 * Stride, 9);
  auto* copy = reinterpret_cast<std::byte*>(target + 1);
  glen_relocate_columns(copy, Stride, reinterpret_cast<std::byte*>(source + 1), Used, Used, 2);
  for (std::byte* column : {copy, copy + Stride}) {
    EXPECT_EQ(static_cast<size_t>(std::count(column, column + Stride, std::byte{7})), Used);
    EXPECT_EQ(column[Used], std::byte{9});
  }
  glen_free(source);
  glen_free(target);
}

TEST(Heap, AGrowingArrayBorrowsIdleMemoryAndGoesStaleEachTime) {
  constexpr int32_t Least = 64 * Kibibyte;
  abi::ArrayHeader* array = glen_allocate_array(Least, 1);
  glen_free(allocateFilled(size_t{16} * Least, 1));
  array->header.typeIdOrLength = 1;
  *reinterpret_cast<char*>(array + 1) = 'x';
  for (int32_t capacity = 2 * Least; capacity <= 8 * Least; capacity *= 2) {
    const Reference before(&array->header);
    array = glen_regrow_array(array, capacity);
    ASSERT_NE(array, nullptr);
    EXPECT_FALSE(before.isLive());
    EXPECT_EQ(array->capacity, static_cast<uint32_t>(capacity));
    EXPECT_EQ(*reinterpret_cast<char*>(array + 1), 'x');
  }
  EXPECT_EQ(glen_regrow_array(array, INT32_MAX), nullptr);
  glen_free(&array->header);
}

TEST(Heap, ScratchIsZeroedEachTime) {
  for (int round = 0; round < 2; ++round) {
    auto* scratch = static_cast<char*>(glen_allocate_scratch(50'000, 1));
    EXPECT_EQ(std::count(scratch, scratch + 50'000, 0), 50'000);
    std::memset(scratch, 1, 50'000);
    glen_free_scratch(scratch);
  }
}

void allocateEverLargerArrays() {
  limitAddressSpaceGrowth(100 * Mebibyte);
  for (size_t size = Mebibyte; size < 80 * Mebibyte; size += Mebibyte)
    glen_free(glen_allocate(size));
  _exit(0);
}

void allocateWithoutEnd(size_t size) {
  limitAddressSpaceGrowth(32 * Mebibyte);
  allocateChain(size, SIZE_MAX);
}

TEST(HeapDeathTest, ReusesAddressSpaceUnderALimit) {
  EXPECT_EXIT(allocateEverLargerArrays(), testing::ExitedWithCode(0), "");
}

TEST(HeapDeathTest, TrapsWhenMemoryRunsOut) {
  const testing::ExitedWithCode trapped(abi::TrapStatus);
  EXPECT_EXIT(allocateWithoutEnd(64), trapped, "^trap\\[memory\\]");
  EXPECT_EXIT(allocateWithoutEnd(Mebibyte), trapped, "^trap\\[memory\\]");
  EXPECT_EXIT(glen_allocate_array(INT32_MAX, UINT32_MAX), trapped, "^trap\\[memory\\]");
}

} // namespace
} // namespace glen::runtime
