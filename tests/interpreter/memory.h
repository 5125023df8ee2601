// The allocations of a run. This stores them; access.h applies the rules for using them.
#pragma once

#include "tests/interpreter/budget.h"
#include "tests/interpreter/shapes.h"

namespace glen::interpreter {

/// A reading of a clock that advances whenever everything is frozen.
using Epoch = uint64_t;

/// Room for `capacity` values of one shape.
struct Allocation {
  enum class Kind : uint8_t {
    /// The cell of a struct. Its one element is the struct's contents.
    Object,
    /// The cell of a `[]T`.
    Array,
    /// A counted cell: the bytes of a string, a `#[]T`, or the struct behind an immutable
    /// interface.
    Shared,
    /// A local of which a view was taken. Its scalars belong to its frame.
    Local,
    /// From `stackalloc`.
    StackBuffer,
    /// From `allocate`. It is in no region, and holds bytes until it is first cast.
    Scratch,
    /// A literal's data, or a `const` and all that it holds.
    Constant,
  };

  bool isOnHeap() const { return kind <= Kind::Shared; }

  Kind kind;
  bool isLive = true;
  /// A parallel loop is writing its elements. See loans.h.
  bool isLent = false;
  /// See sending.h.
  TaskId holder;
  /// How many openings with `.imm` it is inside of.
  uint32_t readingOpenings = 0;
  /// The elements that are in use. It is below the capacity only in an array.
  uint32_t length = 0;
  uint32_t capacity = 0;
  /// The copies of a shared value.
  uint32_t copies = 1;
  Epoch birth = 0;
  /// Where it was made, or once it is dead, where it ended.
  Location location;
  /// Where it was given to an `imm` region, for as long as that holds.
  Location immutableAt;
  /// A local that the checker marked frozen and that points here, for as long as the mark holds.
  Location markedAt;
  const Shape* element = nullptr;
  Scalars scalars;
};

class Memory {
public:
  explicit Memory(Budget& budget) : budget_(budget) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  Allocation& operator[](AllocationId id) { return allocations_[id]; }
  auto ids() const { return allocations_.ids(); }
  /// The id that the next allocation will have. Ids rise with time.
  AllocationId nextId() const { return AllocationId(allocations_.size()); }

  /// Unless it is a local, the allocation is given unset scalars for its capacity.
  AllocationId add(Allocation allocation);
  /// Replaces the scalars of a scratch allocation with unset ones for `capacity` elements.
  void reshape(AllocationId id, const Shape& element, uint32_t capacity);
  /// Makes a live allocation dead.
  void end(AllocationId id, Location location);

private:
  void provideScalars(Allocation& allocation);
  void releaseScalars(Allocation& allocation);

  Budget& budget_;
  StableVector<AllocationId, Allocation> allocations_;
};

} // namespace glen::interpreter
