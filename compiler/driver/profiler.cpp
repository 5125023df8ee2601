#include "driver/profiler.h"

#include "support/refusal.h"
#include "support/write_file.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

namespace glen::driver {
namespace {

namespace fs = llvm::sys::fs;

constexpr int SignalStatusBase = 128;

std::string folderOf(const std::string& path) {
  return std::filesystem::absolute(path).parent_path().string();
}

/// An empty file is what `mktemp` leaves.
backend::Profile readIfThere(const std::string& path) {
  uint64_t size = 0;
  return fs::file_size(path, size) || size == 0 ? backend::Profile() : backend::Profile::read(path);
}

/// A server is profiled until someone stops it, so a signal to stop goes to the program alone.
int waitFor(pid_t program) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&awaited, signal);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  int status = 0;
  while (waitpid(program, &status, WNOHANG) == 0) {
    siginfo_t received;
    // Another thread may take the SIGCHLD, so the wait is short.
    const timespec patience{.tv_nsec = 20'000'000};
    int signal = sigtimedwait(&awaited, &received, &patience);
    // One from the terminal has reached the program already.
    if (signal > 0 && signal != SIGCHLD && received.si_code == SI_USER) kill(program, signal);
  }
  return WIFSIGNALED(status) ? SignalStatusBase + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

Profiler::Profiler(std::string path) : path_(std::move(path)) {
  if (std::error_code error = fs::access(folderOf(path_), fs::AccessMode::Write))
    refuseWriting(path_, error);
  std::ignore = readIfThere(path_);
}

backend::Counting Profiler::countingFor(const mono::Module& module) const {
  auto mayRunOnAnyThread = [](const mono::Instance& function) {
    return function.isExported || function.builtin == ir::Builtin::AddressOfFunction;
  };
  return {counters_.pathForOthers(),
          module.usesThreads || llvm::any_of(module.functions, mayRunOnAnyThread)};
}

int Profiler::run(const std::string& executable, ArrayRef<std::string> arguments,
                  std::vector<backend::PartCounts> layout) const {
  std::string problem;
  llvm::sys::ProcessInfo program = llvm::sys::ExecuteNoWait(
      executable, llvm::to_vector_of<StringRef>(arguments), std::nullopt, {}, 0, &problem);
  if (program.Pid == llvm::sys::ProcessInfo::InvalidPid)
    throw Refusal(format("cannot run the program: {0}", problem));
  int status = waitFor(program.Pid);
  save(std::move(layout));
  return status;
}

/// The folder is locked, so that runs side by side all count.
void Profiler::save(std::vector<backend::PartCounts> layout) const {
  int folder = open(folderOf(path_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  llvm::scope_exit unlock([&] { close(folder); });
  flock(folder, LOCK_EX);
  backend::Profile profile = readIfThere(path_);
  profile.add(std::move(layout), counters_.read());
  fs::exists(path_) ? rewriteFile(path_, profile.text()) : createFile(path_, profile.text());
}

} // namespace glen::driver
