// One run of the compiler's stages over a program, and what it found, in the editor's terms.
#pragma once

#include "sema/load/loader.h"
#include "tools/lsp/line_map.h"
#include "tools/pipeline.h"

namespace glen::tools::lsp {

/// The text and the doc comment of a declaration.
struct Documentation {
  std::string signature;
  std::string comment;
};

/// Each analysis is taken as far as one of its `check` functions goes, once.
class Analysis {
public:
  /// Loads and parses the program. Throws a `Refusal` if a file cannot be read.
  Analysis(sema::ProgramPaths paths, bool checksWholeLibrary);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  /// Runs the stages that `glen check` does.
  void checkAll();
  /// Checks no body but the one around `cursor`, and lists what a name could mean there.
  void checkAround(Location cursor);

  const Sources& sources() const { return sources_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  const syntax::File& syntaxOf(FileId file) const { return input_.files[file].syntax; }
  const ir::Program& program() const { return *pipeline_.program; }
  const sema::Index& index() const { return index_; }
  /// Null unless the function has passed the checks that come before that of regions.
  const regions::FunctionRegions* regionsOf(ir::FunctionId function) const;
  /// For taking the program further than `checkAll` has.
  Pipeline& pipeline() { return pipeline_; }
  /// For asking what else the program could import.
  sema::Loader& loader() { return loader_; }

  /// The real path.
  const std::string& pathOf(FileId file) const { return realPaths_[file]; }
  /// Takes a real path. Absent if the program does not hold the file.
  FileId findFile(StringRef path) const;
  /// `location` may be absent.
  bool isIn(FileId file, Location location) const {
    return location && sources_.fileOf(location) == file;
  }
  bool isInLibrary(Location location) const;
  bool isInDependency(Location location) const {
    return input_.files[sources_.fileOf(location)].isInDependency;
  }

  Location locationOf(FileId file, protocol::Position position) const;
  protocol::Position positionOf(Location location) const;
  protocol::Range rangeOf(Location start, size_t bytes) const;
  /// The range of the token, or of the whole string, that starts at `location`.
  protocol::Range rangeOfToken(Location location) const;

  /// The name that `location` is in or right after. Null if there is none, or it is unknown.
  const sema::Occurrence* occurrenceAt(Location location) const;
  /// Whether the entity's name stands there. That of `range` does not, in `a..b`.
  bool isSpelledOut(const sema::Occurrence& occurrence) const;
  /// Absent for what is declared inside a function or its signature.
  std::optional<Documentation> documentationOf(const sema::Entity& entity) const;

private:
  void indexLabels();
  StringRef textFrom(Location location) const;
  const LineMap& linesOf(FileId file) const;

  sema::ProgramPaths paths_;
  Sources sources_;
  Diagnostics diagnostics_;
  sema::Loader loader_;
  sema::Input& input_;
  sema::Index index_;
  Pipeline pipeline_;
  IdVector<FileId, std::string> realPaths_;
  mutable IdVector<FileId, std::optional<LineMap>> lines_;
};

} // namespace glen::tools::lsp
