// Inlay hints for the checks that stay in loops.
#pragma once

#include "tools/lsp/background_job.h"
#include "tools/lsp/connection.h"
#include "tools/lsp/workspace.h"

namespace glen::tools::lsp {

/// Only LLVM's optimizer can tell which checks stay, and it may take seconds. So requests wait here
/// while it runs in the background, for one program at a time.
class Hints {
public:
  Hints(Workspace& workspace, Connection& connection)
      : workspace_(workspace), connection_(connection) {}

  void request(json::Value id, const json::Value& params);
  void cancel(const json::Value& id);
  void cancelAll();
  /// Drops the hints and the work in hand. Requests about `changedPath`, if any, are refused.
  void noteChange(StringRef changedPath = "");

  /// Whether a request waits for work that has not been started.
  bool hasWork() const { return !job_ && !waiting_.empty(); }
  void startWork();
  /// The file that can be read when there is something to `collect`.
  std::optional<int> resultFile() const;
  void collect();

private:
  struct Request {
    json::Value id;
    Program program;
    std::string path;
    protocol::Range range;
  };

  void refuseIf(llvm::function_ref<bool(const Request&)> test, const RequestFailure& failure);
  void answerWhatIsKnown();

  Workspace& workspace_;
  Connection& connection_;
  std::vector<Request> waiting_;
  /// For each program, an object with an array of hints for each URI.
  std::map<Program, json::Value> known_;
  std::optional<BackgroundJob> job_;
  Program jobProgram_;
};

} // namespace glen::tools::lsp
