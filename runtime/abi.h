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
  /// Belongs to the runtime. Generated code knows only `InFrameClass`.
  uint16_t sizeClass;
  /// An object's type id, an array's length, or the bytes in use in a string's buffer.
  uint32_t typeIdOrLength;
};

/// The size class of an array that lies on the stack, and so is never freed.
inline constexpr uint16_t InFrameClass = 0x7FFF;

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

/// A cell whose size is a multiple of this has an address that is one too.
inline constexpr size_t CellAlignment = 16;

/// The size to ask for, so that `bytes` fit and are aligned. For more than `CellAlignment`, and up
/// to a cache line, it is the address after the cell's `ArrayHeader` that is aligned.
constexpr uint64_t cellSizeFor(uint64_t bytes, uint64_t alignment) {
  const uint64_t least = alignment > CellAlignment ? LargestInlineCell + 1 : SmallestCell;
  const uint64_t unit = alignment > Granule ? alignment : Granule;
  return ((bytes > least ? bytes : least) + unit - 1) / unit * unit;
}

/// Set in an array's element size while a parallel loop writes the array.
inline constexpr uint32_t LentMark = uint32_t{1} << 31;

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
  /// This thread's table while it runs iterations beside other threads, and otherwise null.
  PendingCopies* pendingCopies;
  /// Generated code adds to these only under `--count-checks`.
  uint64_t boundsChecks;
  uint64_t generationChecks;
  uint64_t allocations;
};

/// A place in the user's source. Traps name one by its number.
struct Site {
  uint32_t number;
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
  uint32_t siteCount;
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
/// Only a library, or a program that exports functions, defines this. `glen_enter` calls it once.
[[gnu::visibility("hidden")]] void glen_compute_constants();

// Defined by the runtime.

extern constinit thread_local glen::abi::ThreadState glen_thread;

#define GLEN_FUNCTION(Name, Behaviour, Result, cName, parameters) Result cName parameters;
#define GLEN_TRAP(Name, Behaviour, cName, parameters) [[noreturn]] void cName parameters;
#include "runtime/abi.def"

} // extern "C"
