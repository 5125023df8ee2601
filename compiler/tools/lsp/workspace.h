// The open documents, the programs that they belong to, and the latest analysis.
#pragma once

#include "tools/lsp/analysis.h"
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

  const Documents& documents() const { return documents_; }
  // These take the parameters of the protocol's notifications.
  void open(const json::Value& params);
  void change(const json::Value& params);
  void close(const json::Value& params);
  /// Assumes nothing more about what is on the disk.
  void forgetFiles();
  /// The same, but keeps the last analysis if its files are still as it found them.
  void rereadFiles();

  /// The programs that hold a file. A document is understood as a part of the first.
  std::vector<Program> programsOf(const std::string& path);
  Program programOf(const Document& document) { return programsOf(document.path).front(); }
  /// Those of the open documents.
  std::set<Program> openPrograms();

  /// Analyses the program, unless it was the last and has not changed since. This ends the life of
  /// every other analysis, and of every `Symbol`.
  const std::shared_ptr<Analysis>& analysisOf(const Program& program);
  /// Parses the program as it would be with other `texts`, which are keyed by path.
  std::shared_ptr<Analysis> load(const Program& program,
                                 const llvm::StringMap<std::string>& texts = {}) const;

  /// The place that a request's document and position name.
  Cursor cursorAt(const json::Value& params);
  /// Checks only the function that is around `offset` in a draft of `document`.
  Cursor probe(const Document& document, const Draft& draft, size_t offset);

private:
  sema::ProgramPaths surroundings() const;
  void noticeRoles();

  sema::ProgramPaths settings_;
  Documents documents_;
  std::map<std::string, std::vector<Program>> programs_;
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
