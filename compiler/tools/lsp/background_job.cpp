#include "tools/lsp/background_job.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace glen::tools::lsp {
namespace {

[[noreturn]] void runChild(llvm::function_ref<void(llvm::raw_ostream&)> work, int outputFile) {
  constexpr int Niceness = 19;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpriority(PRIO_PROCESS, 0, Niceness);
  // Standard output is the server's line to its client.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    llvm::raw_fd_ostream out(outputFile, /*shouldClose=*/true);
    work(out);
  } catch (const std::exception&) {
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

/// A process of low priority may take long even to die, so nothing waits for one.
void reapEndedJobs() {
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
}

} // namespace

BackgroundJob::BackgroundJob(llvm::function_ref<void(llvm::raw_ostream&)> work) {
  reapEndedJobs();
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return;
  process_ = fork();
  if (process_ == 0) runChild(work, ends[1]);
  close(ends[1]);
  outputFile_ = ends[0];
  fcntl(outputFile_, F_SETFL, O_NONBLOCK);
}

BackgroundJob::~BackgroundJob() {
  if (outputFile_ >= 0) close(outputFile_);
  if (process_ > 0) kill(process_, SIGKILL);
}

std::optional<std::string> BackgroundJob::poll() {
  std::array<char, 1 << 12> chunk;
  ssize_t count = 0;
  while ((count = read(outputFile_, chunk.data(), chunk.size())) > 0)
    output_.append(chunk.data(), count);
  bool isRunning = count < 0 && errno == EAGAIN;
  return isRunning ? std::nullopt : std::optional(output_);
}

} // namespace glen::tools::lsp
