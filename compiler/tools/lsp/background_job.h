#pragma once

#include "support/common.h"

#include <sys/types.h>

namespace glen::tools::lsp {

/// Work in a forked copy of this process, at a low priority. Unlike a thread, it shares no state
/// with the server, and can be stopped at any point.
class BackgroundJob {
public:
  /// A job that cannot be started ends at once, with no output.
  explicit BackgroundJob(llvm::function_ref<void(llvm::raw_ostream&)> work);
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  /// Stops the work, if it has not ended.
  ~BackgroundJob();

  int outputFile() const { return outputFile_; }
  /// All that the work has written, once it has ended. This does not block.
  std::optional<std::string> poll();

private:
  pid_t process_ = -1;
  int outputFile_ = -1;
  std::string output_;
};

} // namespace glen::tools::lsp
