// Starting other programs, and waiting for them.
#include "runtime/child/library.h"
#include "runtime/io/descriptors.h"
#include "runtime/text/c_string.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <memory>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace glen::runtime {
namespace {

constexpr int StreamCount = 3;

using StringTable = std::unique_ptr<char*[], decltype(&std::free)>;

/// Pointers to the strings of a block, and a null one after them. Null if memory has run out.
StringTable tableOf(std::string_view block) {
  const size_t count = std::ranges::count(block, '\0');
  StringTable table(static_cast<char**>(std::calloc(count + 1, sizeof(char*))), std::free);
  for (size_t index = 0; table && index < count; ++index) {
    table[index] = const_cast<char*>(block.data());
    block.remove_prefix(block.find('\0') + 1);
  }
  return table;
}

/// Gathers how a child is to start. After a failure it does nothing more, and `start` gives that.
class Launch {
public:
  Launch() {
    note(posix_spawn_file_actions_init(&actions_));
    note(posix_spawnattr_init(&attributes_));
    childEnds_.fill(-1);
    ownEnds_.fill(-1);
  }

  ~Launch() {
    for (const auto& ends : {childEnds_, ownEnds_})
      for (const int end : ends)
        if (end >= 0) close(end);
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  /// Programs expect no signal to be blocked, and a closed pipe to end them.
  void resetSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    note(posix_spawnattr_setsigmask(&attributes_, &signals));
    sigaddset(&signals, SIGPIPE);
    note(posix_spawnattr_setsigdefault(&attributes_, &signals));
    note(posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
  }

  void changeDirectory(const CString& path) {
    note(-path.failure());
    if (error_ == 0) note(posix_spawn_file_actions_addchdir_np(&actions_, path.get()));
  }

  void addPipe(int stream) {
    std::array<int, 2> ends = {};
    if (error_ != 0) return;
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return note(errno);
    const auto [readEnd, writeEnd] = ends;
    childEnds_[stream] = aboveStreams(stream == STDIN_FILENO ? readEnd : writeEnd);
    ownEnds_[stream] = aboveStreams(stream == STDIN_FILENO ? writeEnd : readEnd);
    if (fcntl(ownEnds_[stream], F_SETFL, O_NONBLOCK) != 0) note(errno);
    note(posix_spawn_file_actions_adddup2(&actions_, childEnds_[stream], stream));
  }

  /// Gives the child's id, or a failure.
  int32_t start(const StringTable& arguments, const StringTable& environment) {
    if (!arguments || !environment) return -ENOMEM;
    pid_t id = 0;
    if (error_ == 0)
      note(posix_spawnp(&id, arguments[0], &actions_, &attributes_, arguments.get(),
                        environment.get()));
    return error_ == 0 ? id : -error_;
  }

  int releaseOwnEnd(int stream) { return std::exchange(ownEnds_[stream], -1); }

private:
  void note(int error) {
    if (error_ == 0) error_ = error;
  }

  /// If a standard stream of this process is closed, a new pipe may have taken its number.
  int aboveStreams(int descriptor) {
    const int moved = avoidStandardDescriptors(descriptor);
    if (moved < 0) note(-moved);
    return std::max(moved, -1);
  }

  posix_spawn_file_actions_t actions_;
  posix_spawnattr_t attributes_;
  std::array<int, StreamCount> childEnds_;
  std::array<int, StreamCount> ownEnds_;
  int error_ = 0;
};

} // namespace
} // namespace glen::runtime

using namespace glen;
using namespace glen::runtime;

abi::Str glen_environment() {
  GrowingString block;
  for (char** entry = environ; entry && *entry; ++entry)
    block.append({*entry, std::strlen(*entry) + 1});
  return block.finish();
}

int32_t glen_spawn(abi::Str arguments, abi::Str environment, abi::Str directory, int32_t* pipes,
                   int32_t pipeCount) {
  Launch launch;
  launch.resetSignals();
  if (directory.length > 0) launch.changeDirectory(CString(directory));
  for (int stream = 0; stream < pipeCount; ++stream) launch.addPipe(stream);
  const int32_t id = launch.start(tableOf(viewOf(arguments)), tableOf(viewOf(environment)));
  if (id < 0) return id;
  for (int stream = 0; stream < pipeCount; ++stream) pipes[stream] = launch.releaseOwnEnd(stream);
  return id;
}

int32_t glen_reap_child(int32_t id, bool waits, int32_t* ending) {
  int status = 0;
  int32_t reaped = -EINTR;
  while (reaped == -EINTR) reaped = resultOrFailure(waitpid(id, &status, waits ? 0 : WNOHANG));
  if (reaped <= 0) return reaped;
  *ending = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
  return 1;
}
