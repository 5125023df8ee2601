#include "tools/test/runner.h"

#include "runtime/abi.h"
#include "sema/load/loader.h"
#include "support/memory_file.h"

#include "llvm/Support/Program.h"

namespace glen::tools {
namespace {

/// A test prints this when it reaches its end. No status could show that, since `exit` gives any.
constexpr StringRef EndMark = "\x02the test has ended\x03";

/// Runs the test at `position`, then writes the verdict and all that the test printed.
bool runTest(const std::string& executable, size_t position, llvm::raw_ostream& out) {
  MemoryFile log;
  std::string logPath = log.path();
  std::string problem;
  // An empty path is the null device.
  std::optional<StringRef> streams[] = {"", logPath, logPath};
  int status = llvm::sys::ExecuteAndWait(executable, {format("{0}:{1}", position, EndMark)},
                                         std::nullopt, streams, 0, 0, &problem);
  std::string printed = log.read();
  size_t mark = printed.rfind(EndMark);
  if (mark != std::string::npos) printed.erase(mark, EndMark.size());
  bool hasPassed = mark != std::string::npos && status == 0;
  out << (hasPassed ? "ok\n" : "FAILED\n") << printed;
  if (!printed.empty() && !printed.ends_with('\n')) out << '\n';
  if (status < 0) out << "the test was stopped: " << problem << '\n';
  if (status >= 0 && !hasPassed && status != abi::TrapStatus && status != abi::LeakStatus)
    out << "the test exited with status " << status << '\n';
  return hasPassed;
}

} // namespace

void TestRunner::run(const ir::Program& program, const Sources& sources,
                     const std::string& executable) {
  for (auto [position, id] : llvm::enumerate(program.tests)) {
    const ir::Function& test = program.functions[id];
    const SourceFile& file = sources[sources.fileOf(test.location)];
    std::string place =
        format("{0}:{1}", sema::realPathOf(file.path), file.offsetOf(test.location));
    if (!spelling(test.name).contains(filter_) || !places_.insert(place).second) continue;
    // The name comes first, so that a test which hangs is seen.
    (out_ << "test " << test.name << " ... ").flush();
    ++(runTest(executable, position, out_) ? passed_ : failed_);
  }
  out_.flush();
}

bool TestRunner::finish() {
  if (!hasRunAny() && !filter_.empty()) {
    out_ << format("no test's name holds `{0}`\n", filter_);
    return false;
  }
  out_ << format("{0} passed, {1} failed\n", passed_, failed_);
  return failed_ == 0;
}

} // namespace glen::tools
