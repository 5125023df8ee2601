#include "driver/commands.h"
#include "support/internal_error.h"
#include "support/limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace {

using namespace glen;

/// The standard library and the runtime are in ../lib/glen, relative to this executable.
std::string findLibraryFolder(const char* ownName) {
  llvm::SmallString<128> folder(
      llvm::sys::fs::getMainExecutable(ownName, reinterpret_cast<void*>(&findLibraryFolder)));
  llvm::sys::path::append(folder, "..", "..", "lib", "glen");
  llvm::sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
  return folder.str().str();
}

/// Keeps our files out of the place of a closed stream, which stays closed for a program that runs.
void reserveClosedStreams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/", O_PATH | O_CLOEXEC);
}

/// Ends the process at once, without the time that static destructors would take.
[[noreturn]] void finish(int status) {
  llvm::outs().flush();
  std::_Exit(llvm::outs().has_error() ? 1 : status);
}

[[noreturn]] void runCommand(ArrayRef<const char*> arguments) {
  try {
    std::optional<driver::Options> options = driver::parseOptions(arguments.drop_front());
    if (!options) finish(0);
    options->program.libraryFolder = findLibraryFolder(arguments.front());
    finish(options->command->run(*options));
  } catch (const std::runtime_error& refusal) {
    llvm::errs() << "glen: " << refusal.what() << '\n';
    finish(1);
  }
}

} // namespace

int main(int count, const char** arguments) {
  reserveClosedStreams();
  reportInternalErrors();
  // A write past the limit on file sizes then fails like any other. Programs get the default back.
  std::signal(SIGXFSZ, [](int) {});
  bool wantsColour = llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  llvm::errs().enable_colors(wantsColour && llvm::errs().has_colors());
  // The stages recurse over nested source, which takes more stack than a main thread has.
  llvm::thread(std::optional(limits::StackBytes), [&] {
    runCommand(ArrayRef(arguments, count));
  }).join();
}
