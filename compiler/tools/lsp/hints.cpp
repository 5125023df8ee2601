// Inlay hints for the checks that stay in loops, which only LLVM's optimizer can tell.
#include "backend/backend.h"
#include "tools/lsp/requests.h"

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

/// Gives an object with an array of hints for each URI.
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

SlowRequest inlayHints(Workspace& workspace, const json::Value& params) {
  const Document& document = workspace.documents().namedBy(params);
  auto range = member<protocol::Range>(params, {"range"});
  auto answer = [uri = workspace.documents().uriOf(document.path),
                 range](const json::Value& byUri) { return hintsWithin(byUri, uri, range); };
  return {workspace.programOf(document), document.path, findHints, answer};
}

} // namespace glen::tools::lsp
