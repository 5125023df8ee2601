// The open documents, the programs that they belong to, and the latest analysis.
#pragma once

#include "tools/lsp/analysis.h"
#include "tools/lsp/client.h"
#include "tools/lsp/documents.h"
#include "tools/lsp/mend.h"
#include "tools/lsp/programs.h"

#include <set>

namespace glen::tools::lsp {

/// A place in an analysis.
struct Cursor {
  std::shared_ptr<const Analysis> analysis;
  Location location;
};

class Workspace {
public:
  /// `settings` gives the library's folder and the modules.
  explicit Workspace(sema::ProgramPaths settings);

  const Client& client() const { return client_; }
  void setClient(Client client);

  const Documents& documents() const { return documents_; }
  // These take the parameters of the protocol's notifications, and give the file's real path.
  std::string open(const json::Value& params);
  std::string change(const json::Value& params);
  std::string close(const json::Value& params);
  /// Assumes nothing more about what is on the disk.
  void forgetFiles();
  /// The same, but keeps the last analysis if its files are still as it found them.
  void rereadFiles();

  /// The program that a document is understood as a part of.
  Program programOf(const Document& document) { return programsOf(document.openedPath).front(); }
  /// The programs that may hold the file at a real path, by any path that leads to it.
  std::set<Program> programsThatReach(const std::string& path);
  /// Those of the open documents.
  std::set<Program> openPrograms();

  /// Analyses the program, unless it was the last and has not changed since. This ends the life of
  /// every other analysis, and of every `Symbol`.
  const std::shared_ptr<Analysis>& analysisOf(const Program& program);
  /// Parses the program as it would be with other `texts`, which are keyed by real path.
  std::shared_ptr<Analysis> load(const Program& program,
                                 const llvm::StringMap<std::string>& texts = {}) const;

  /// A package for each public name that the program could import, as of the last save.
  const std::map<std::string, std::string>& importableBy(const Program& program);

  /// The place that a request's document and position name.
  Cursor cursorAt(const json::Value& params);
  /// Checks only the function that is around `offset` in a draft of `document`.
  Cursor probe(const Document& document, const Draft& draft, size_t offset);

private:
  const std::vector<Program>& programsOf(const std::string& path);
  sema::ProgramPaths surroundings() const;
  void forgetPrograms();
  void noticeRoles();

  sema::ProgramPaths settings_;
  Client client_;
  Documents documents_;
  std::map<std::string, std::vector<Program>> programs_;
  std::map<std::string, std::set<Program>> reaching_;
  std::map<Program, std::map<std::string, std::string>> importable_;
  /// The role of each document when it was last analysed.
  std::map<std::string, FileRole> roles_;
  Program analysed_;
  std::shared_ptr<Analysis> analysis_;
};

/// The file of `document` in an analysis of its program.
FileId fileOf(const Document& document, const Analysis& analysis);

/// The offset in `text` of a request's position.
size_t offsetIn(StringRef text, const json::Value& params);

} // namespace glen::tools::lsp
