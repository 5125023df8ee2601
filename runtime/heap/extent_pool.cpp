#include "runtime/heap/extent_pool.h"

#include "runtime/heap/pages.h"
#include "runtime/heap/trimming.h"

#include <new>
#include <utility>

namespace glen::runtime {
namespace {

constexpr size_t LeastAllowance = 8 * Mebibyte;
/// A cell that fills the allowance is not pushed out by this much in smaller ones.
constexpr size_t AllowanceSlack = 2 * Mebibyte;
constexpr size_t MostEarnedAllowance = 256 * Mebibyte;
/// The idle memory that stays when the heap takes new pages.
constexpr size_t IdleDuringGrowth = 1 * Mebibyte;
/// The idle memory that stays when the heap takes released pages. It is more, since the program is
/// then going round a cycle of sizes, and each would otherwise push out the next.
constexpr size_t IdleDuringReuse = 32 * Mebibyte;

constexpr size_t DescriptionChunkSize = 64 * Kibibyte;

size_t saturatingSubtract(size_t a, size_t b) { return a - std::min(a, b); }

uint16_t highestGeneration(const Extent& extent) {
  uint16_t highest = extent.firstGeneration;
  for (uint32_t index = 0; index < extent.initializedCount; ++index)
    highest = std::max(highest, generationOf(extent, index));
  return highest;
}

} // namespace

Extent* ExtentPool::takeIdle(SizeClass sizeClass) {
  Extent* extent = idleByClass_[sizeClass].popFront();
  if (!extent) return nullptr;
  removeIdle(*extent);
  return use(*extent);
}

Extent* ExtentPool::takeReleased(SizeClass sizeClass) {
  Extent* extent = releasedByClass_[sizeClass].popFront();
  if (!extent) return nullptr;
  makeRoomForReuse(extent->size);
  return use(*extent);
}

Extent* ExtentPool::adopt(std::byte* start, size_t size, SizeClass sizeClass) {
  Extent* description = newDescription();
  if (!description) return nullptr;
  makeRoomForGrowth(size);
  return use(*new (description) Extent{.start = start, .size = size, .sizeClass = sizeClass});
}

void ExtentPool::putBack(Extent& extent) {
  inUse_.remove(extent);
  removeIdle(extent);
  extent.carvedCount = 0;
  extent.freeCount = 0;
  extent.freeCells = nullptr;
  extent.occupiedAtLastTrim = UINT32_MAX;

  // The new memory is likely to be this one's larger successor, which has yet to be filled.
  const bool isOutgrown = extent.size >= IdleDuringGrowth && extent.size < growthDebt_;
  if (isOutgrown) growthDebt_ = 0;
  if (isOutgrown || extent.size > allowance() || extent.isTrimmed()) return release(extent);
  idleByClass_[extent.sizeClass].pushFront(extent);
  addIdle(extent, extent.size);
}

void ExtentPool::retire(Extent& extent) {
  inUse_.remove(extent);
  releasePages(extent.start, extent.size);
  // A large cell stays mapped while it can, since holes use up the process's count of mappings.
  (extent.isLarge() ? retiredLargeCells_ : spareDescriptions_).pushFront(extent);
}

void ExtentPool::offerFreeCells(Extent& block) {
  removeIdle(block);
  addIdle(block, block.freeBytes());
}

void ExtentPool::reclaimFreeCells(Extent& block) {
  removeIdle(block);
  block.occupiedAtLastTrim = UINT32_MAX;
  if (block.freeCells || !block.isTrimmed()) return;
  makeRoomForReuse(std::popcount(block.trimmedPages) * PageSize);
  revive(block);
}

void ExtentPool::surrenderAddressSpace() {
  releaseIdleDownTo(0);
  for (SizeClass sizeClass = LastBlockClass + 1; sizeClass < SizeClassCount; ++sizeClass)
    unmapAll(releasedByClass_[sizeClass]);
  unmapAll(retiredLargeCells_);
}

Extent* ExtentPool::nextInUse() {
  Extent* extent = inUse_.back();
  if (!extent) return nullptr;
  inUse_.remove(*extent);
  inUse_.pushFront(*extent);
  return extent;
}

Extent* ExtentPool::newDescription() {
  if (Extent* spare = spareDescriptions_.popFront()) return spare;
  if (untouchedDescriptions_.empty()) {
    auto* chunk = reinterpret_cast<Extent*>(mapPages(DescriptionChunkSize));
    if (!chunk) return nullptr;
    untouchedDescriptions_ = {chunk, DescriptionChunkSize / sizeof(Extent)};
  }
  Extent* description = untouchedDescriptions_.data();
  untouchedDescriptions_ = untouchedDescriptions_.subspan(1);
  return description;
}

Extent* ExtentPool::use(Extent& extent) {
  inUse_.pushFront(extent);
  return &extent;
}

void ExtentPool::addIdle(Extent& extent, size_t bytes) {
  idle_.pushFront(extent);
  extent.idleBytes = bytes;
  idleBytes_ += bytes;
  releaseIdleDownTo(allowance() + AllowanceSlack);
}

void ExtentPool::removeIdle(Extent& extent) {
  if (extent.idleBytes == 0) return;
  idle_.remove(extent);
  idleBytes_ -= std::exchange(extent.idleBytes, 0);
}

void ExtentPool::release(Extent& extent) {
  extent.firstGeneration = highestGeneration(extent);
  extent.initializedCount = 0;
  forgetTrimming(extent);
  releasePages(extent.start, extent.size);
  releasedByClass_[extent.sizeClass].pushFront(extent);
}

void ExtentPool::releaseIdleDownTo(size_t bytes) {
  while (idleBytes_ > bytes) {
    Extent& oldest = *idle_.back();
    removeIdle(oldest);
    if (oldest.carvedCount > 0) {
      trim(oldest);
    } else {
      idleByClass_[oldest.sizeClass].remove(oldest);
      release(oldest);
    }
  }
}

void ExtentPool::makeRoomForReuse(size_t bytes) {
  earnedAllowance_ = std::min(earnedAllowance_ + bytes, MostEarnedAllowance);
  releaseIdleDownTo(std::max(saturatingSubtract(idleBytes_, bytes), IdleDuringReuse));
}

/// Releases as many bytes as the heap grows by. A surplus is carried over, so that slow growth
/// does not push out a large buffer each time that the program has finished with it.
void ExtentPool::makeRoomForGrowth(size_t bytes) {
  earnedAllowance_ = saturatingSubtract(earnedAllowance_, bytes);
  const size_t owed = saturatingSubtract(bytes, growthCredit_);
  const size_t idleBefore = idleBytes_;
  releaseIdleDownTo(std::max(saturatingSubtract(idleBytes_, owed), IdleDuringGrowth));
  growthDebt_ = saturatingSubtract(owed, idleBefore - idleBytes_);
  growthCredit_ = saturatingSubtract(growthCredit_ + (idleBefore - idleBytes_), bytes);
}

size_t ExtentPool::allowance() const { return LeastAllowance + earnedAllowance_; }

void ExtentPool::unmapAll(ClassList& largeCells) {
  while (Extent* extent = largeCells.popFront()) {
    unmapPages(extent->start + PageSize, extent->size - PageSize);
    spareDescriptions_.pushFront(*extent);
  }
}

} // namespace glen::runtime
