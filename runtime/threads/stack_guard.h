// Turns a stack overflow into a trap.
#pragma once

#include "runtime/support/units.h"

#include <array>

namespace glen::runtime {

/// The size of the main thread's stack, which workers are given too.
size_t threadStackSize();

/// Installs the process's handler for memory faults. A library leaves that to its host.
void installStackOverflowHandler();

/// Lives in the first frame of a thread that the runtime controls. It lends the handler a stack,
/// and sets the depth at which drops move to a new segment.
class StackGuard {
public:
  StackGuard();
  ~StackGuard();
  StackGuard(const StackGuard&) = delete;
  StackGuard& operator=(const StackGuard&) = delete;

private:
  /// Left uninitialized, so that its pages are never touched in a run without a fault.
  std::array<std::byte, 64 * Kibibyte> signalStack_;
};

} // namespace glen::runtime
