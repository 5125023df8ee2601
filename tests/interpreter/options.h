// The command line of glen-interpret.
#pragma once

#include "sema/load/loader.h"

namespace glen::interpreter {

struct Options {
  sema::ProgramPaths program;
  /// What the program is given, without its name.
  std::vector<std::string> arguments;
  /// The budget of each run, in instructions.
  uint64_t steps = 0;
  bool runsTests = false;
  /// Errors of ownership and regions do not keep the program from running.
  bool ignoresSafetyErrors = false;
};

/// Gives nothing if it has printed the help. Throws a `std::exception` for a wrong command line.
std::optional<Options> parseOptions(ArrayRef<const char*> words);

} // namespace glen::interpreter
