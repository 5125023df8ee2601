#include "tools/lsp/reporter.h"

#include "support/limits.h"
#include "tools/lsp/guard.h"

namespace glen::tools::lsp {
namespace {

constexpr StringRef PublishMethod = "textDocument/publishDiagnostics";

json::Object errorAt(protocol::Range range, StringRef message) {
  return json::Object{{"range", range},
                      {"severity", static_cast<int>(protocol::DiagnosticSeverity::Error)},
                      {"source", "glen"},
                      {"message", asUtf8(message)}};
}

/// LLVM's own type for this has no place for the error's name.
json::Object describe(const Diagnostic& error, const Analysis& analysis,
                      const Workspace& workspace) {
  std::string message = error.message;
  json::Array related;
  for (const Diagnostic::Note& note : error.notes) {
    if (!note.location) {
      message += "\nnote: " + note.message;
      continue;
    }
    if (!workspace.client().takesRelatedInformation) {
      message +=
          format("\n{0}: note: {1}", analysis.sources().describe(note.location), note.message);
      continue;
    }
    const std::string& path = analysis.pathOf(analysis.sources().fileOf(note.location));
    related.push_back(json::Object{
        {"location", workspace.documents().place(path, analysis.rangeOfToken(note.location))},
        {"message", asUtf8(note.message)}});
  }
  if (!error.fix.empty()) message += "\nhelp: " + error.fix;
  json::Object described =
      errorAt(error.location ? analysis.rangeOfToken(error.location) : protocol::Range(), message);
  if (error.isWarning)
    described["severity"] = static_cast<int>(protocol::DiagnosticSeverity::Warning);
  described["code"] = errorName(error.kind);
  if (!related.empty()) described["relatedInformation"] = std::move(related);
  return described;
}

} // namespace

void Reporter::noteChange(const std::string& path) {
  changed_.insert(path);
  for (Report& report : llvm::make_second_range(reports_))
    if (report.errors.contains(path)) report.isCurrent = false;
  hasWork_ = true;
}

void Reporter::noteClosing(const std::string& path, const std::string& uri) {
  changed_.erase(path);
  published_.erase(path);
  connection_.notify(PublishMethod, json::Object{{"uri", uri}, {"diagnostics", json::Array()}});
  noteChangeEverywhere();
}

void Reporter::noteChangeEverywhere() {
  for (Report& report : llvm::make_second_range(reports_)) report.isCurrent = false;
  hasWork_ = true;
}

/// The programs of changed documents come first, since that is where the user is looking.
std::optional<Program> Reporter::findOutOfDate() {
  std::optional<Program> found;
  for (const Document& document : workspace_.documents().all()) {
    Program program = workspace_.programOf(document);
    if (reports_.contains(program) && reports_[program].isCurrent) continue;
    if (!found || changed_.contains(document.path)) found = program;
  }
  return found;
}

void Reporter::step() {
  // A step that fails is not tried again before the next change.
  hasWork_ = false;
  std::optional<Program> program = findOutOfDate();
  if (program) reports_[*program] = {check(*program)};
  std::set<Program> open = workspace_.openPrograms();
  std::erase_if(reports_, [&](const auto& report) { return !open.contains(report.first); });
  hasWork_ = findOutOfDate().has_value();

  std::set<std::string> paths = changed_;
  for (const std::string& path : llvm::make_first_range(published_)) paths.insert(path);
  for (const Report& report : llvm::make_second_range(reports_))
    for (const auto& [path, errors] : report.errors)
      if (!errors.empty()) paths.insert(path);
  for (const std::string& path : paths) publish(path);
}

/// A failure of the analysis itself is shown at the top of the program's documents.
Reporter::Errors Reporter::check(const Program& program) {
  Errors errors;
  std::optional<RequestFailure> failure = runGuarded([&] {
    const Analysis& analysis = *workspace_.analysisOf(program);
    for (FileId file : analysis.sources().ids()) errors[analysis.pathOf(file)];
    for (const Diagnostic* error : analysis.diagnostics().sorted()) {
      FileId file = error->location ? analysis.sources().fileOf(error->location) : FileId(0);
      json::Array& inFile = errors[analysis.pathOf(file)];
      if (inFile.size() < limits::ErrorsShown)
        inFile.push_back(describe(*error, analysis, workspace_));
    }
  });
  if (!failure) return errors;
  for (const Document& document : workspace_.documents().all())
    if (workspace_.programOf(document) == program)
      errors[document.path].push_back(errorAt({}, failure->what()));
  return errors;
}

/// Several programs may hold a file, and most of them will find the same errors there.
json::Array Reporter::errorsIn(const std::string& path) const {
  json::Array merged;
  for (const Report& report : llvm::make_second_range(reports_)) {
    auto errors = report.errors.find(path);
    if (!report.isCurrent || errors == report.errors.end()) continue;
    for (const json::Value& error : errors->second)
      if (!llvm::is_contained(merged, error)) merged.push_back(error);
  }
  return merged;
}

void Reporter::publish(const std::string& path) {
  auto holdsFile = [&](const auto& entry) {
    return entry.second.isCurrent && entry.second.errors.contains(path);
  };
  if (hasWork_ && llvm::none_of(reports_, holdsFile)) return;
  json::Array errors = errorsIn(path);
  bool isNews = changed_.erase(path) > 0 || published_[path] != errors;
  published_[path] = errors;
  if (errors.empty()) published_.erase(path);
  if (isNews) send(path, errors);
}

/// A second document of the file gets the errors only if it has the text that they are about.
void Reporter::send(const std::string& path, const json::Array& errors) {
  ArrayRef<Document> documents = workspace_.documents().allOf(path);
  if (documents.empty())
    connection_.notify(PublishMethod, json::Object{{"uri", workspace_.documents().uriOf(path)},
                                                   {"diagnostics", json::Array(errors)}});
  for (const Document& document : documents) {
    bool isChecked = document.text == documents.front().text;
    connection_.notify(PublishMethod, json::Object{{"uri", document.uri},
                                                   {"version", document.version},
                                                   {"diagnostics", isChecked ? json::Array(errors)
                                                                             : json::Array()}});
  }
}

} // namespace glen::tools::lsp
