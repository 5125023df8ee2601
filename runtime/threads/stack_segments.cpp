// Extra stacks, on which a recursive drop goes on when it has gone deep.
#include "runtime/heap/heap.h"
#include "runtime/heap/pages.h"
#include "runtime/support/units.h"
#include "runtime/threads/thread_state.h"

#include <sys/mman.h>
#include <utility>

namespace glen::runtime {
namespace {

constexpr size_t SegmentSize = 4 * Mebibyte;
constexpr size_t GuardSize = 64 * Kibibyte;
/// What lies below a segment's limit, for the `drop` functions that a deep drop calls.
constexpr size_t ReserveSize = 1 * Mebibyte;

/// Saves a mapping for each object when a wide structure is dropped right at the limit.
constinit thread_local std::byte* spareSegment = nullptr;
constinit thread_local ThreadCleanup spareSegmentCleanup;

void dropSpareSegment() {
  if (spareSegment) unmapPages(std::exchange(spareSegment, nullptr), SegmentSize);
}

std::byte* takeSegment() {
  if (spareSegment) return std::exchange(spareSegment, nullptr);
  spareSegmentCleanup.schedule(dropSpareSegment);
  std::byte* segment = obtainOrTrap([] { return mapPages(SegmentSize); });
  if (mprotect(segment, GuardSize, PROT_NONE) != 0) trapOutOfMemory();
  return segment;
}

void putBackSegment(std::byte* segment) {
  dropSpareSegment();
  spareSegment = segment;
}

/// Calls `drop(object, site)` with the stack pointer at `top`. Debuggers unwind through `rbp`.
[[gnu::naked]] void callOnStack(void* /*object*/, uint32_t /*site*/,
                                void (* /*drop*/)(void*, uint32_t), std::byte* /*top*/) {
  asm(R"(
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rcx, %rsp
    call *%rdx
    leave
    .cfi_def_cfa %rsp, 8
    ret
  )");
}

} // namespace
} // namespace glen::runtime

using namespace glen::runtime;

void glen_on_new_stack(void (*drop)(void*, uint32_t), void* object, uint32_t site) {
  std::byte* segment = takeSegment();
  const auto limit = reinterpret_cast<uintptr_t>(segment + ReserveSize);
  const uintptr_t outerLimit = std::exchange(glen_thread.stackLimit, limit);
  callOnStack(object, site, drop, segment + SegmentSize);
  glen_thread.stackLimit = outerLimit;
  putBackSegment(segment);
}
