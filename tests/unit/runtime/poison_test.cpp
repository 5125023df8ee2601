#include "runtime/heap/heap.h"
#include "runtime/heap/poison.h"
#include "runtime/heap/size_classes.h"
#include "tests/unit/runtime/generated_code.h"

#include <gtest/gtest.h>
#include <set>

namespace glen::runtime {
namespace {

constexpr size_t SmallSize = 40;

std::byte& lastByteOf(abi::Header* cell, size_t size) {
  return reinterpret_cast<std::byte*>(cell)[size - 1];
}

abi::Header* deadCell(size_t size) {
  abi::Header* cell = glen_allocate(size);
  glen_free_poisoned(cell);
  return cell;
}

TEST(Poison, FillsADeadCellOfAnySize) {
  for (const size_t wanted : {abi::SmallestCell, size_t{5000}, LargestBlockCell + 1}) {
    const size_t size = usableSizeFor(wanted);
    EXPECT_EQ(lastByteOf(deadCell(size), size), Poison);
  }
}

TEST(Poison, KeepsTheLatestDeadCellsFromReuse) {
  std::set<abi::Header*> cells;
  for (size_t round = 0; round < QuarantineLength; ++round) cells.insert(deadCell(SmallSize));
  EXPECT_EQ(cells.size(), QuarantineLength);
}

TEST(Poison, DeadCellsAreNotLeaks) {
  const uint64_t before = countLiveCells();
  for (size_t round = 0; round < 3 * QuarantineLength; ++round) deadCell(SmallSize);
  EXPECT_EQ(countLiveCells(), before);
}

TEST(Poison, ReferenceIsStaleAtOnceAndTheLastGenerationsRetireTheCell) {
  for (const uint16_t generation : {UINT16_MAX - 1, UINT16_MAX}) {
    abi::Header* cell = glen_allocate(SmallSize);
    cell->generation = generation;
    const Reference reference(cell);
    glen_free_poisoned(cell);
    EXPECT_FALSE(reference.isLive());
    emptyQuarantine();
    EXPECT_EQ(cell->generation, 0);
  }
}

TEST(PoisonDeathTest, ReportsASecondFree) {
  EXPECT_EXIT(glen_free_poisoned(deadCell(SmallSize)), testing::ExitedWithCode(PoisonStatus),
              "^poison: a dead cell was freed again");
}

void writeToADeadCell() {
  lastByteOf(deadCell(SmallSize), SmallSize) = std::byte{0};
  emptyQuarantine();
}

TEST(PoisonDeathTest, ReportsAWrite) {
  EXPECT_EXIT(writeToADeadCell(), testing::ExitedWithCode(PoisonStatus),
              "^poison: a dead cell was written to");
}

} // namespace
} // namespace glen::runtime
