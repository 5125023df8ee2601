// Decides how every value is represented, and writes the program again in those terms. Only this
// stage and the runtime know that an object is a pointer to a cell, or how a span is laid out.
#pragma once

#include "lower/module.h"
#include "mono/module.h"

namespace glen::lower {

struct Options {
  bool optimizes = true;
  /// A library has no `main`, and its code is position-independent.
  bool isLibrary = false;
  bool hasDebugInfo = false;
  /// Instructions keep their source positions, as they must for debug information.
  bool hasPositions = false;
  bool countsChecks = false;
  bool checksLeaks = false;
  bool poisons = false;
};

/// Reports the first value, or function's frame, that is too large to lower.
void checkSizes(mono::Module& module, Diagnostics& diagnostics);

/// Lowers what the entry, the constants and the exported functions reach.
std::unique_ptr<Module> lower(mono::Module& source, const Sources& sources, const Options& options);

void print(const Module& module, const Function& function, llvm::raw_ostream& out);

} // namespace glen::lower
