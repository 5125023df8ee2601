// Keeps the errors that the client shows up to date.
#pragma once

#include "tools/lsp/connection.h"
#include "tools/lsp/workspace.h"

namespace glen::tools::lsp {

class Reporter {
public:
  Reporter(Workspace& workspace, Connection& connection)
      : workspace_(workspace), connection_(connection) {}

  /// A document has a new text. Its errors will be sent, even if they are the same.
  void noteChange(const std::string& path);
  /// A document has been closed. Its errors are cleared, until another's program finds some.
  void noteClosing(const std::string& path, const std::string& uri);
  /// Any file may have changed, and the set of open programs too.
  void noteChangeEverywhere();

  bool hasWork() const { return hasWork_; }
  /// Checks one program that is out of date, so that the client is never kept waiting for more.
  void step();

private:
  /// Errors by the path of their file.
  using Errors = std::map<std::string, json::Array>;

  struct Report {
    /// Has an entry for each file of the program.
    Errors errors;
    bool isCurrent = true;
  };

  Errors check(const Program& program);
  std::optional<Program> findOutOfDate();
  json::Array errorsIn(const std::string& path) const;
  void publish(const std::string& path);
  void send(const std::string& path, const json::Array& errors);

  Workspace& workspace_;
  Connection& connection_;
  std::map<Program, Report> reports_;
  /// What the client has, for the files that have any errors.
  Errors published_;
  /// The documents whose errors have not been sent since they changed.
  std::set<std::string> changed_;
  bool hasWork_ = false;
};

} // namespace glen::tools::lsp
