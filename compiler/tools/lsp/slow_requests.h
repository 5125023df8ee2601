// The requests whose answers need the optimizer.
#pragma once

#include "tools/lsp/background_job.h"
#include "tools/lsp/connection.h"
#include "tools/lsp/workspace.h"

namespace glen::tools::lsp {

/// Finds something out about a whole program. It runs in another process, so it may take seconds
/// and use up the analysis.
using Study = json::Value (*)(Analysis& analysis, const Documents& documents);

struct SlowRequest {
  Program program;
  /// Of the document that it is about.
  std::string path;
  Study study;
  /// The findings are null if the study has failed.
  std::function<Answer(const json::Value& findings)> answer;
  /// The user has asked, and is waiting. Editors send the other requests by themselves.
  bool isUrgent = false;
};

/// Requests wait here while their studies run in the background, one at a time. The findings serve
/// later requests too, until something changes.
class SlowRequests {
public:
  SlowRequests(Workspace& workspace, Connection& connection)
      : workspace_(workspace), connection_(connection) {}

  void add(json::Value id, SlowRequest request);
  void cancel(const json::Value& id);
  void cancelAll();
  /// Drops the findings and the work in hand. Requests about `changedPath`, if any, are refused.
  void noteChange(StringRef changedPath = "");

  /// Whether a request waits for work that has not been started.
  bool hasWork() const { return !job_ && !waiting_.empty(); }
  void startWork() { start(waiting_.front().subject()); }
  /// The file that can be read when there is something to `collect`.
  std::optional<int> resultFile() const;
  void collect();

private:
  using Subject = std::pair<Program, Study>;

  struct Waiting {
    Subject subject() const { return {request.program, request.study}; }

    json::Value id;
    SlowRequest request;
  };

  void start(const Subject& subject);
  const json::Value* findingsOn(const Subject& subject) const;
  void refuseIf(llvm::function_ref<bool(const Waiting&)> test, const RequestFailure& failure);
  void answerWhatIsKnown();

  Workspace& workspace_;
  Connection& connection_;
  std::vector<Waiting> waiting_;
  std::vector<std::pair<Subject, json::Value>> known_;
  std::optional<BackgroundJob> job_;
  Subject jobSubject_;
};

} // namespace glen::tools::lsp
