// The contract between generated code and the runtime. The compiler includes this file for its
// layouts and constants, so it holds declarations only.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glen::abi {

/// An owner or a reference is a cell's address, with the cell's generation in the upper bits.
inline constexpr unsigned GenerationShift = 48;
inline constexpr uint64_t AddressMask = (uint64_t{1} << GenerationShift) - 1;

/// Starts every heap cell, and is never reused as anything else.
struct Header {
  /// Raised when the cell is freed, so a free cell holds a generation that no reference has.
  /// Zero is never live on the heap: a cell that wraps to zero is retired.
  uint16_t generation;
  /// Belongs to the runtime. Generated code neither reads nor writes it.
  uint16_t sizeClass;
  /// An object's type id, an array's length, or the bytes in use in a string's buffer.
  uint32_t typeIdOrLength;
};

/// Type ids start above every length, so a cell says whether it is an object.
inline constexpr uint32_t FirstTypeId = uint32_t{1} << 31;

/// Starts an array, a string's buffer or any other counted cell. The elements follow it.
struct ArrayHeader {
  Header header;
  uint32_t capacity;
  /// The element size of an owned array, or the number of copies of a shared value.
  /// A count of zero marks constant data, which is never written and never freed.
  uint32_t elementSizeOrCount;
};

/// A `str`. The buffer's address carries no generation, and is never null.
struct Str {
  ArrayHeader* buffer;
  int32_t offset;
  int32_t length;
};

struct FreeCell {
  Header header;
  FreeCell* next;
};

/// Generated code allocates and frees small objects itself, from the list at `size / Granule`.
inline constexpr size_t Granule = 8;
inline constexpr size_t SmallestCell = sizeof(FreeCell);
inline constexpr size_t LargestInlineCell = 256;

/// Copies of a shared value that a thread has made in a parallel loop, and that its count does not
/// include yet. A cell's slot is at the byte offset `address & PendingSlotMask` in the table.
struct PendingCopies {
  /// Null while the slot is not in use.
  ArrayHeader* cell;
  uint64_t copies;
};
inline constexpr size_t PendingSlotCount = size_t{1} << 16;
inline constexpr uintptr_t PendingSlotMask = (PendingSlotCount - 1) * sizeof(PendingCopies);

/// The part of a thread's state that generated code touches. All zeros is a valid first state.
struct ThreadState {
  FreeCell* freeLists[(LargestInlineCell / Granule) + 1];
  /// Each inline free subtracts the cell's size, and calls `glen_collect` if this turns negative.
  int64_t freeBudget;
  /// A recursive drop whose frame lies below this address goes on through `glen_on_new_stack`.
  uintptr_t stackLimit;
  /// This thread's table while it runs rounds beside other threads, and otherwise null.
  PendingCopies* pendingCopies;
  /// Generated code adds to these only under `--count-checks`.
  uint64_t boundsChecks;
  uint64_t generationChecks;
  uint64_t allocations;
};

/// A place in the user's source. Traps name one by its index in `Program::sites`.
struct Site {
  uint32_t fileNameOffset;
  uint32_t line;
  uint32_t column;
};

/// Bits of `Program::flags`.
inline constexpr uint32_t CountChecksFlag = 1;
inline constexpr uint32_t CheckLeaksFlag = 2;

struct Program {
  const Site* sites;
  /// NUL-terminated names, one after another.
  const char* fileNames;
  uint32_t flags;
};

inline constexpr int TrapStatus = 101;
inline constexpr int LeakStatus = 102;

} // namespace glen::abi

extern "C" {

// Defined by generated code.

extern const glen::abi::Program glen_program;
/// Computes the constants, runs `main` and gives the exit status.
/// A library does not define it.
int32_t glen_main();

// Defined by the runtime. Every cell address here is without a generation.

extern constinit thread_local glen::abi::ThreadState glen_thread;

/// Gives a non-empty list of free cells of `listIndex * Granule` bytes, for an empty free list.
glen::abi::FreeCell* glen_refill(uint32_t listIndex);
/// Hands unused memory back to the system, and renews the free budget.
void glen_collect();
/// Gives a cell of at least `bytes`, header included, whose contents are unspecified.
glen::abi::Header* glen_allocate(uint64_t bytes);
/// Gives an empty array with its whole header set. `capacity` is not negative.
/// Its generation is never the last, so it can hold the next one while its elements are dropped.
glen::abi::ArrayHeader* glen_allocate_array(int32_t capacity, uint32_t elementSize);
/// Frees any heap cell, which makes every reference to it stale.
void glen_free(glen::abi::Header* cell);
/// Takes the place of every free under `--poison`. It also overwrites the cell and puts off its
/// reuse, and ends the program if a dead cell is freed again or written to.
void glen_free_poisoned(glen::abi::Header* cell);

/// Under `-g`, comes before each free. `reference` has the cell's generation.
void glen_note_drop(const void* reference, uint32_t site);
/// Stops the counting of a shared value, for good. Says whether it was still counted.
uint32_t glen_make_constant(glen::abi::ArrayHeader* cell);

/// Reports the cells that are still allocated, and gives `LeakStatus` if there are any, or else
/// `status`. `typeNames` holds `typeCount` NUL-terminated names, in the order of their ids.
int32_t glen_check_leaks(int32_t status, const char* typeNames, uint32_t typeCount);

/// Zeroed memory for a `stackalloc` that is too large for the stack.
void* glen_allocate_scratch(uint64_t bytes);
void glen_free_scratch(void* memory);

/// Runs `drop(object, site)` on another stack segment, so that a drop may go to any depth.
void glen_on_new_stack(void (*drop)(void*, uint32_t), void* object, uint32_t site);

/// Runs `rounds(context, first, end, site)` on all cores, over disjoint ranges covering `0..count`.
void glen_parallel_for(int32_t count, void (*rounds)(void*, int32_t, int32_t, uint32_t),
                       void* context, uint32_t site);

/// Drops the strings in an array. Most programs have one, and so need not compile this loop.
void glen_drop_strings(const glen::abi::Str* strings, int32_t count);

/// Count a copy and a drop of a shared value while the thread has `pendingCopies`. The second says
/// whether that was the last copy. Generated code itself updates a slot that has what it needs.
void glen_retain_in_parallel(glen::abi::ArrayHeader* cell);
uint32_t glen_release_in_parallel(glen::abi::ArrayHeader* cell);

[[noreturn]] void glen_trap_bounds(int64_t index, int32_t length, uint32_t site);
/// As `glen_trap_bounds`, for a `u64` index.
[[noreturn]] void glen_trap_bounds_unsigned(uint64_t index, int32_t length, uint32_t site);
[[noreturn]] void glen_trap_slice(int64_t start, int64_t count, int32_t length, uint32_t site);
[[noreturn]] void glen_trap_full(int32_t capacity, uint32_t site);
[[noreturn]] void glen_trap_empty(uint32_t site);
[[noreturn]] void glen_trap_not_empty(int32_t length, uint32_t site);
[[noreturn]] void glen_trap_negative_size(int32_t size, uint32_t site);
[[noreturn]] void glen_trap_missing_key(uint32_t site);
/// `what` names the thing that is gone. `reference` is the one that failed its check, or a view's
/// guard, and is null without `-g`.
[[noreturn]] void glen_trap_stale(const char* what, const void* reference, uint32_t site);
[[noreturn]] void glen_trap_division(uint32_t site);
[[noreturn]] void glen_trap_panic(glen::abi::Str message, uint32_t site);

} // extern "C"
