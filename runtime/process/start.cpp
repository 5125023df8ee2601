// The entry point of an executable. Nothing refers to this file, so a library leaves it out.
#include "runtime/heap/heap.h"
#include "runtime/io/output.h"
#include "runtime/process/environment.h"
#include "runtime/threads/stack_guard.h"
#include <cstring>

namespace glen::runtime {
namespace {

/// Gives whether there were any.
bool reportLeaks() {
  const size_t bytes = (glen_program.typeCount + size_t{1}) * sizeof(uint64_t);
  const std::span objects(static_cast<uint64_t*>(glen_allocate_scratch(bytes)),
                          glen_program.typeCount);
  const uint64_t count = countLiveCells(objects);
  if (count > 0) {
    ErrorMessage message;
    message << "leak: " << count << (count == 1 ? " cell was" : " cells were") << " never freed\n";
    const char* name = glen_program.typeNames;
    for (const uint64_t ofType : objects) {
      if (ofType > 0) message << "  " << ofType << " of `" << name << "`\n";
      name += std::strlen(name) + 1;
    }
  }
  glen_free_scratch(objects.data());
  return count > 0;
}

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

/// Takes the place of C's `main`.
extern "C" [[noreturn, gnu::used]] void glen_run_program(int argumentCount, char** arguments) {
  setArguments({arguments, static_cast<size_t>(argumentCount)});
  const StackGuard guard;
  installStackOverflowHandler();
  const int32_t status = glen_main();
  const bool hasLeaked = (glen_program.flags & abi::CheckLeaksFlag) && reportLeaks();
  glen_exit(hasLeaked ? abi::LeakStatus : status);
}

/// The kernel leaves the argument count on the stack with the arguments above it, and the dynamic
/// linker leaves its finalizer in `rdx`. The C library runs the constructors, given
/// `__libc_start_main(main, argc, argv, init, fini, rtld_fini, stack_end)`.
extern "C" [[gnu::naked]] void _start() { // NOLINT(readability-identifier-naming)
  asm(R"(
    .cfi_undefined %rip
    xor %ebp, %ebp
    mov %rdx, %r9
    pop %rsi
    mov %rsp, %rdx
    and $-16, %rsp
    push %rax
    push %rsp
    xor %r8d, %r8d
    xor %ecx, %ecx
    lea glen_run_program(%rip), %rdi
    call *__libc_start_main@GOTPCREL(%rip)
    hlt
  )");
}
