// Limits on the time, memory and stack that one run may take.
#pragma once

#include "tests/interpreter/halt.h"

namespace glen::interpreter {

class Budget {
public:
  /// The thread that runs a program must have more stack than this. A sanitizer's frames are
  /// larger.
  static constexpr size_t StackBytes = size_t{LLVM_ADDRESS_SANITIZER_BUILD ? 768 : 128} << 20;
  static constexpr uint64_t MemoryBytes = uint64_t{512} << 20;

  /// The part of a thread's stack that a task may use.
  struct Stack {
    static Stack fromHere(size_t bytes) { return {stackPointer(), bytes}; }

    uintptr_t base;
    size_t bytes;
  };

  /// Must be made on the thread that runs the program.
  explicit Budget(uint64_t steps) : stack(Stack::fromHere(StackBytes)), stepsLeft_(steps) {}

  void spendSteps(uint64_t count) {
    if (count > stepsLeft_) overBudget("steps");
    stepsLeft_ -= count;
  }

  /// Charges for work on `count` scalars at once, so that steps bound the time of any program.
  void spendOnScalars(uint64_t count) { spendSteps(count / ScalarsPerStep); }

  void takeMemory(uint64_t bytes) {
    if (bytes > memoryLeft_) overBudget("memory");
    memoryLeft_ -= bytes;
  }
  void returnMemory(uint64_t bytes) { memoryLeft_ += bytes; }

  /// Every function that recurses with the program calls this.
  void checkStack() const {
    if (stack.base - stackPointer() > stack.bytes) overBudget("stack");
  }

  /// That of the running task.
  Stack stack;

private:
  static constexpr uint64_t ScalarsPerStep = 16;

  static uintptr_t stackPointer() {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  }

  uint64_t stepsLeft_;
  uint64_t memoryLeft_ = MemoryBytes;
};

} // namespace glen::interpreter
