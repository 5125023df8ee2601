// The sizes that cells come in: every granule up to the largest inline cell, and then eight
// to each doubling, which wastes at most a ninth of a cell.
#pragma once

#include "runtime/abi.h"
#include "runtime/support/units.h"

#include <algorithm>
#include <bit>

namespace glen::runtime {

using SizeClass = uint16_t;

/// Up to here, a class is an index into `ThreadState::freeLists`.
inline constexpr SizeClass LastInlineClass = abi::LargestInlineCell / abi::Granule;

inline constexpr unsigned StepBits = 3;
inline constexpr unsigned StepsPerDoubling = 1U << StepBits;
inline constexpr size_t SmallestStep = abi::LargestInlineCell / StepsPerDoubling;

/// The least class that holds `bytes`.
constexpr SizeClass sizeClassFor(size_t bytes) {
  if (bytes <= abi::LargestInlineCell) [[likely]]
    return alignUp(std::max(bytes, abi::SmallestCell), abi::Granule) / abi::Granule;
  const size_t lastByte = bytes - 1;
  const unsigned doublings = std::bit_width(lastByte / abi::LargestInlineCell) - 1;
  const size_t step = ((lastByte / SmallestStep) >> doublings) - StepsPerDoubling;
  return LastInlineClass + 1 + (doublings * StepsPerDoubling) + step;
}

constexpr size_t sizeOfClass(SizeClass sizeClass) {
  if (sizeClass <= LastInlineClass) [[likely]]
    return sizeClass * abi::Granule;
  const unsigned rank = sizeClass - LastInlineClass - 1;
  const size_t steps = StepsPerDoubling + (rank % StepsPerDoubling) + 1;
  return (steps * SmallestStep) << (rank / StepsPerDoubling);
}

/// Cells up to this size share blocks. A larger one has pages of its own.
inline constexpr size_t LargestBlockCell = 32 * Kibibyte;
inline constexpr SizeClass LastBlockClass = sizeClassFor(LargestBlockCell);

/// More than any machine gives, yet small enough that arithmetic on sizes cannot overflow.
inline constexpr size_t LargestCell = size_t{1} << 46;
/// Leaves a doubling to spare, for a large cell's prefix and for searches among larger classes.
inline constexpr SizeClass SizeClassCount = sizeClassFor(4 * LargestCell) + 1;

} // namespace glen::runtime
