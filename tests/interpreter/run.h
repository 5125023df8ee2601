// One run of a program, from its constants to its exit status.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

/// Gives the exit status. A trap, a stop or a leak is reported on standard error.
int runProgram(Machine& machine, const Sources& sources);

} // namespace glen::interpreter
