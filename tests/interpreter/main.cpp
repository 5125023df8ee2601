// glen-interpret, the reference interpreter. tests/README.md describes it.
#include "support/internal_error.h"
#include "support/limits.h"
#include "tests/interpreter/front_end.h"
#include "tests/interpreter/run.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"

namespace glen::interpreter {
namespace {

/// Enough for the compiler's stages, and then for the run.
constexpr unsigned ThreadStackBytes = limits::StackBytes + Budget::StackBytes;

/// The standard library is in ../lib/glen, relative to this executable.
std::string findLibraryFolder(const char* ownName) {
  llvm::SmallString<128> folder(
      llvm::sys::fs::getMainExecutable(ownName, reinterpret_cast<void*>(&findLibraryFolder)));
  llvm::sys::path::append(folder, "..", "..", "lib", "glen");
  llvm::sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
  return folder.str().str();
}

Ending runAs(std::string programName, FrontEnd& frontEnd, const Options& options) {
  std::vector<std::string> arguments{std::move(programName)};
  llvm::append_range(arguments, options.arguments);
  Machine machine(frontEnd.module(), frontEnd.rules(), std::move(arguments), options.steps);
  return runProgram(machine, frontEnd.sources());
}

/// Gives 0 if every test passes. Otherwise it gives the status of the first that goes wrong, or if
/// none does, of the first that the interpreter gives up on.
int runTests(FrontEnd& frontEnd, const Options& options) {
  const ir::Program& program = frontEnd.module().program;
  SmallVector<int> failures;
  for (auto [position, test] : llvm::enumerate(program.tests)) {
    // The entry takes the program's name as the position of the test, and a mark to print.
    auto [status, isNormal] = runAs(format("{0}:", position), frontEnd, options);
    if (isNormal) continue;
    llvm::outs() << format("test {0} FAILED\n", program.functions[test].name);
    // A test that exits has not passed, whatever its status.
    failures.push_back(status == 0 ? EXIT_FAILURE : status);
  }
  llvm::outs() << format("{0} passed, {1} failed\n", program.tests.size() - failures.size(),
                         failures.size());
  for (int status : failures)
    if (status != UnsupportedStatus && status != OverBudgetStatus) return status;
  return failures.empty() ? 0 : failures.front();
}

/// Ends the process at once, without the time that destructors would take.
[[noreturn]] void finish(int status) {
  llvm::outs().flush();
  std::_Exit(llvm::outs().has_error() ? EXIT_FAILURE : status);
}

[[noreturn]] void runCommand(ArrayRef<const char*> words) {
  try {
    std::optional<Options> options = parseOptions(words.drop_front());
    if (!options) finish(0);
    options->program.libraryFolder = findLibraryFolder(words.front());
    FrontEnd frontEnd(*options);
    if (!frontEnd.compile()) finish(CompileErrorStatus);
    finish(options->runsTests ? runTests(frontEnd, *options)
                              : runAs(options->program.path, frontEnd, *options).status);
  } catch (const std::exception& refusal) {
    llvm::errs() << "glen-interpret: " << refusal.what() << '\n';
    finish(EXIT_FAILURE);
  }
}

} // namespace
} // namespace glen::interpreter

int main(int count, const char** words) {
  glen::reportInternalErrors();
  llvm::errs().enable_colors(llvm::errs().has_colors());
  // Both the stages and the interpreter recurse deeper than a main thread's stack allows.
  llvm::thread(std::optional(glen::interpreter::ThreadStackBytes), [&] {
    glen::interpreter::runCommand({words, words + count});
  }).join();
}
