// Keeps track of every extent, and decides when the memory that is free in one goes back to the
// system.
#pragma once

#include "runtime/heap/extent.h"

#include <array>
#include <span>

namespace glen::runtime {

/// An extent is *in use*, *idle* (empty, with its memory), *released* (empty, without it) or
/// *retired* (out of generations). Idle memory saves page faults, so more of it is allowed once a
/// program has come back for released memory. It is given up when the heap grows, so that it adds
/// little to the peak. The free cells of a sparse block that is in use count as idle memory too,
/// and are given up by trimming it.
class ExtentPool {
public:
  bool hasIdle(SizeClass sizeClass) const { return idleByClass_[sizeClass].front(); }
  /// Puts an idle extent to use; null if the class has none.
  Extent* takeIdle(SizeClass sizeClass);
  /// Puts a released extent to use; null if the class has none.
  Extent* takeReleased(SizeClass sizeClass);
  /// Puts newly mapped pages to use; null if there is no memory to describe them.
  Extent* adopt(std::byte* start, size_t size, SizeClass sizeClass);

  /// Takes back an extent whose cells are all free.
  void putBack(Extent& extent);
  /// Takes back an extent whose cells have all run out of generations.
  void retire(Extent& extent);

  /// Counts the free cells of a block in use as idle memory.
  void offerFreeCells(Extent& block);
  /// Readies a block in use to give out its free cells, and revives it if none other is left.
  void reclaimFreeCells(Extent& block);

  /// The last resort when the system refuses memory: unmaps every empty large cell but for the
  /// page of its header, which stale references may still read.
  void surrenderAddressSpace();

  /// Visits the extents in use in turn, one on each call; null if there is none.
  Extent* nextInUse();
  const InUseList& allInUse() const { return inUse_; }

private:
  Extent* newDescription();
  Extent* use(Extent& extent);
  void addIdle(Extent& extent, size_t bytes);
  void removeIdle(Extent& extent);
  void release(Extent& extent);
  void releaseIdleDownTo(size_t bytes);
  void makeRoomForReuse(size_t bytes);
  void makeRoomForGrowth(size_t bytes);
  size_t allowance() const;
  void unmapAll(ClassList& largeCells);

  InUseList inUse_;
  /// The most recently used comes first.
  IdleList idle_;
  std::array<ClassList, SizeClassCount> idleByClass_;
  std::array<ClassList, SizeClassCount> releasedByClass_;
  ClassList retiredLargeCells_;

  ClassList spareDescriptions_;
  std::span<Extent> untouchedDescriptions_;

  size_t idleBytes_ = 0;
  /// How much more than the least allowance may be idle.
  size_t earnedAllowance_ = 0;
  /// What was released to make room for growth that has not happened yet.
  size_t growthCredit_ = 0;
  /// The part of the latest growth that no release made room for.
  size_t growthDebt_ = 0;
};

} // namespace glen::runtime
