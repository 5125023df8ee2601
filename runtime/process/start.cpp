// The entry point of an executable. A library leaves it out.
#include "runtime/io/descriptors.h"
#include "runtime/library.h"
#include "runtime/process/environment.h"
#include "runtime/threads/stack_guard.h"

using namespace glen;
using namespace glen::runtime;

namespace {

void prepareProcess(int argumentCount, char** arguments) {
  setArguments({arguments, static_cast<size_t>(argumentCount)});
  reserveStandardDescriptors();
}

/// The dynamic linker calls this before any constructor, which might open a file or call Glen.
[[gnu::used, gnu::section(".preinit_array")]] constinit auto* preparation = prepareProcess;

} // namespace

/// Takes the place of C's `main`.
extern "C" [[noreturn, gnu::used]] void glen_run_program() {
  const StackGuard guard;
  installStackOverflowHandler();
  glen_exit(glen_main());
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
