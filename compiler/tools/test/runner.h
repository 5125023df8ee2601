// Runs a program's `test` blocks.
#pragma once

#include "ir/program.h"

namespace glen::tools {

/// Runs each test whose name holds `filter` in a process of its own, so that a trap fails only that
/// one. `executable` has the entry that runs tests. Reports to `out`, and says whether all passed.
/// A filter that picks no test is a failure, since it is most likely misspelt.
bool runTests(const ir::Program& program, const std::string& executable, StringRef filter,
              llvm::raw_ostream& out);

} // namespace glen::tools
