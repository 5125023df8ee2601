#include "runtime/threads/stack_guard.h"

#include "runtime/abi.h"
#include "runtime/process/traps.h"

#include <csignal>
#include <cstdlib>
#include <sys/resource.h>
#include <ucontext.h>

namespace glen::runtime {
namespace {

constexpr size_t UsualStackSize = 8 * Mebibyte;
/// Glen probes each page of a frame, so it faults next to the stack pointer. C may stray further.
constexpr int64_t FarthestStackFault = 256 * Kibibyte;

/// Goes by the stack pointer, which serves alike for the main stack, a worker's and a segment.
bool isStackOverflow(const siginfo_t& fault, const ucontext_t& context) {
  const bool wasSentByProcess = fault.si_code <= 0;
  const auto address = reinterpret_cast<int64_t>(fault.si_addr);
  const int64_t stackPointer = context.uc_mcontext.gregs[REG_RSP];
  return !wasSentByProcess && std::abs(address - stackPointer) < FarthestStackFault;
}

void handleFault(int signalNumber, siginfo_t* fault, void* context) {
  if (isStackOverflow(*fault, *static_cast<ucontext_t*>(context))) trapStackOverflow();
  // Unsafe code or C is at fault, and a debugger or a core dump should see the real signal.
  std::signal(signalNumber, SIG_DFL);
  std::raise(signalNumber);
}

} // namespace

size_t threadStackSize() {
  rlimit limit = {};
  const bool isLimited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return isLimited ? limit.rlim_cur : UsualStackSize;
}

void installStackOverflowHandler() {
  struct sigaction action = {};
  action.sa_sigaction = handleFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

StackGuard::StackGuard() {
  const stack_t stack = {.ss_sp = signalStack_.data(), .ss_size = signalStack_.size()};
  sigaltstack(&stack, nullptr);
  // The other half is left for the `drop` functions that a deep drop calls.
  glen_thread.stackLimit = reinterpret_cast<uintptr_t>(this + 1) - (threadStackSize() / 2);
}

StackGuard::~StackGuard() {
  const stack_t none = {.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
}

} // namespace glen::runtime
