#include "tools/lsp/hints.h"

#include "backend/backend.h"

namespace glen::tools::lsp {
namespace {

/// As `glen run --explain-checks` does.
backend::CheckReport explainChecks(Pipeline& pipeline, const Sources& sources) {
  backend::CheckReport report(*pipeline.instances);
  pipeline.runThrough(Stage::Lower);
  backend::compile(*pipeline.lowered, sources, {.cpu = "native"},
                   {.output = backend::Output::ChecksOnly, .checks = &report});
  return report;
}

/// Uses up the analysis.
json::Value findHints(Analysis& analysis, const Documents& documents) {
  json::Object byUri;
  if (!analysis.diagnostics().empty()) return byUri;
  for (const auto& check : explainChecks(analysis.pipeline(), analysis.sources()).keptInLoops()) {
    std::string uri = documents.uriOf(analysis.pathOf(analysis.sources().fileOf(check.location)));
    bool isBounds = check.kind == backend::CheckKind::Bounds;
    byUri.try_emplace(uri, json::Array())
        .first->second.getAsArray()
        ->push_back(json::Object{{"position", analysis.positionOf(check.location)},
                                 {"label", isBounds ? "bounds check" : "generation check"},
                                 {"tooltip", check.reason},
                                 {"paddingLeft", true},
                                 {"paddingRight", true}});
  }
  return byUri;
}

json::Array hintsWithin(const json::Value& byUri, StringRef uri, protocol::Range range) {
  json::Array hints;
  const json::Value* inFile = findMember(byUri, {uri});
  if (!inFile) return hints;
  for (const json::Value& hint : *inFile->getAsArray()) {
    auto position = member<protocol::Position>(hint, {"position"});
    if (range.start <= position && position <= range.end) hints.push_back(hint);
  }
  return hints;
}

} // namespace

void Hints::request(json::Value id, const json::Value& params) {
  const Document& document = workspace_.documents().namedBy(params);
  auto range = member<protocol::Range>(params, {"range"});
  waiting_.push_back({std::move(id), workspace_.programOf(document), document.path, range});
  answerWhatIsKnown();
}

void Hints::cancel(const json::Value& id) {
  refuseIf([&](const Request& request) { return request.id == id; }, cancellation());
}

void Hints::cancelAll() {
  job_.reset();
  refuseIf([](const Request&) { return true; }, cancellation());
}

void Hints::noteChange(StringRef changedPath) {
  job_.reset();
  known_.clear();
  refuseIf([&](const Request& request) { return request.path == changedPath; },
           RequestFailure("the document has changed", protocol::ErrorCode::ContentModified));
}

void Hints::refuseIf(llvm::function_ref<bool(const Request&)> test, const RequestFailure& failure) {
  for (const Request& request : llvm::make_filter_range(waiting_, test))
    connection_.refuse(request.id, failure);
  llvm::erase_if(waiting_, test);
}

void Hints::startWork() {
  jobProgram_ = waiting_.front().program;
  job_.emplace([&](llvm::raw_ostream& out) {
    out << findHints(*workspace_.analysisOf(jobProgram_), workspace_.documents());
  });
  collect();
}

std::optional<int> Hints::resultFile() const {
  return job_ ? std::optional(job_->outputFile()) : std::nullopt;
}

/// A job that has failed gives no hints.
void Hints::collect() {
  std::optional<std::string> output = job_ ? job_->poll() : std::nullopt;
  if (!output) return;
  job_.reset();
  known_.emplace(jobProgram_, llvm::expectedToOptional(json::parse(*output)).value_or(nullptr));
  answerWhatIsKnown();
}

void Hints::answerWhatIsKnown() {
  auto isKnown = [&](const Request& request) { return known_.contains(request.program); };
  for (const Request& request : llvm::make_filter_range(waiting_, isKnown)) {
    std::string uri = workspace_.documents().uriOf(request.path);
    connection_.reply(request.id, hintsWithin(known_.at(request.program), uri, request.range));
  }
  llvm::erase_if(waiting_, isKnown);
}

} // namespace glen::tools::lsp
