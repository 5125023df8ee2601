#include "tools/lsp/slow_requests.h"

namespace glen::tools::lsp {

/// An urgent request stops the work for another, which starts again later.
void SlowRequests::add(json::Value id, SlowRequest request) {
  bool isUrgent = request.isUrgent;
  waiting_.push_back({std::move(id), std::move(request)});
  Subject subject = waiting_.back().subject();
  if (findingsOn(subject)) return answerWhatIsKnown();
  if (isUrgent && (!job_ || jobSubject_ != subject)) start(subject);
}

void SlowRequests::cancel(const json::Value& id) {
  refuseIf([&](const Waiting& each) { return each.id == id; }, cancellation());
}

void SlowRequests::cancelAll() {
  job_.reset();
  refuseIf([](const Waiting&) { return true; }, cancellation());
}

void SlowRequests::noteChange(StringRef changedPath) {
  job_.reset();
  known_.clear();
  refuseIf([&](const Waiting& each) { return each.request.path == changedPath; },
           RequestFailure("the document has changed", protocol::ErrorCode::ContentModified));
}

void SlowRequests::refuseIf(llvm::function_ref<bool(const Waiting&)> test,
                            const RequestFailure& failure) {
  for (const Waiting& each : llvm::make_filter_range(waiting_, test))
    connection_.refuse(each.id, failure);
  llvm::erase_if(waiting_, test);
}

void SlowRequests::start(const Subject& subject) {
  jobSubject_ = subject;
  job_.emplace([&](llvm::raw_ostream& out) {
    const auto& [program, study] = jobSubject_;
    out << study(*workspace_.analysisOf(program), workspace_.documents());
  });
  collect();
}

std::optional<int> SlowRequests::resultFile() const {
  return job_ ? std::optional(job_->outputFile()) : std::nullopt;
}

void SlowRequests::collect() {
  std::optional<std::string> output = job_ ? job_->poll() : std::nullopt;
  if (!output) return;
  job_.reset();
  known_.emplace_back(jobSubject_,
                      llvm::expectedToOptional(json::parse(*output)).value_or(nullptr));
  answerWhatIsKnown();
}

const json::Value* SlowRequests::findingsOn(const Subject& subject) const {
  for (const auto& [studied, findings] : known_)
    if (studied == subject) return &findings;
  return nullptr;
}

void SlowRequests::answerWhatIsKnown() {
  auto isKnown = [&](const Waiting& each) { return findingsOn(each.subject()) != nullptr; };
  for (const Waiting& each : llvm::make_filter_range(waiting_, isKnown))
    connection_.reply(each.id, each.request.answer(*findingsOn(each.subject())));
  llvm::erase_if(waiting_, isKnown);
}

} // namespace glen::tools::lsp
