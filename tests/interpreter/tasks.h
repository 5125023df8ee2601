// Starting tasks and switching between them. Each has its own part of the machine's state.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// The time that one step stands for.
inline constexpr Scheduler::Duration StepDuration(50);

/// Runs `body` as a new task, in which nothing is frozen.
void spawn(Machine& machine, std::function<void()> body);

/// Lets other tasks run until `isReady`, but for no longer than `patience`.
void waitUntil(Machine& machine, llvm::function_ref<bool()> isReady,
               Scheduler::Duration patience = Scheduler::Forever);

/// Spends steps of the current task's turn, and lets the others run once that is over.
void spendTurn(Machine& machine, uint64_t steps);

} // namespace glen::interpreter
