// Runs the `test` blocks of one or more programs.
#pragma once

#include "ir/program.h"

#include "llvm/ADT/StringSet.h"

namespace glen::tools {

class TestRunner {
public:
  /// Only the tests whose names hold `filter` are run. Reports go to `out`.
  TestRunner(std::string filter, llvm::raw_ostream& out) : filter_(std::move(filter)), out_(out) {}

  /// Runs each test in a process of its own, so that a trap fails only that one. `executable` has
  /// the entry that runs tests. A test that an earlier program has too is not run again.
  void run(const ir::Program& program, const Sources& sources, const std::string& executable);

  bool hasRunAny() const { return passed_ + failed_ > 0; }
  /// Reports the totals, and says whether all passed. A filter that picks no test is a failure,
  /// since it is most likely misspelt.
  bool finish();

private:
  std::string filter_;
  llvm::raw_ostream& out_;
  /// Where each test that has been run stands.
  llvm::StringSet<> places_;
  unsigned passed_ = 0;
  unsigned failed_ = 0;
};

} // namespace glen::tools
