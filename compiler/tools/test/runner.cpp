#include "tools/test/runner.h"

#include "runtime/abi.h"
#include "sema/check.h"
#include "support/memory_file.h"

#include "llvm/Support/Program.h"

namespace glen::tools {
namespace {

/// Runs the test at `position`, then writes the verdict and all that the test printed.
bool runTest(const std::string& executable, size_t position, llvm::raw_ostream& out) {
  MemoryFile log;
  std::string logPath = log.path();
  std::string problem;
  // An empty path is the null device.
  std::optional<StringRef> streams[] = {"", logPath, logPath};
  int status = llvm::sys::ExecuteAndWait(executable, {std::to_string(position)}, std::nullopt,
                                         streams, 0, 0, &problem);
  std::string printed = log.read();
  bool hasPassed = status == sema::TestFinishedStatus;
  out << (hasPassed ? "ok\n" : "FAILED\n") << printed;
  if (!printed.empty() && !printed.ends_with('\n')) out << '\n';
  if (status < 0) out << "the test was stopped: " << problem << '\n';
  if (status >= 0 && !hasPassed && status != abi::TrapStatus && status != abi::LeakStatus)
    out << "the test exited with status " << status << '\n';
  return hasPassed;
}

} // namespace

bool runTests(const ir::Program& program, const std::string& executable, StringRef filter,
              llvm::raw_ostream& out) {
  unsigned passed = 0;
  unsigned failed = 0;
  for (auto [position, id] : llvm::enumerate(program.tests)) {
    StringRef name = spelling(program.functions[id].name);
    if (!name.contains(filter)) continue;
    // The name comes first, so that a test which hangs is seen.
    (out << "test " << name << " ... ").flush();
    ++(runTest(executable, position, out) ? passed : failed);
  }
  if (passed + failed == 0 && !filter.empty()) {
    out << format("no test's name holds `{0}`\n", filter);
    return false;
  }
  out << format("{0} passed, {1} failed\n", passed, failed);
  return failed == 0;
}

} // namespace glen::tools
