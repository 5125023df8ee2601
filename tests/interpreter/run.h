// One run of a program, from its constants to its exit status.
#pragma once

#include "tests/interpreter/machine.h"

namespace glen::interpreter {

struct Ending {
  int status = 0;
  /// Whether the entry returned, and nothing went wrong after that.
  bool isNormal = false;
};

/// A trap, a stop or a leak is reported on standard error.
Ending runProgram(Machine& machine, const Sources& sources);

} // namespace glen::interpreter
