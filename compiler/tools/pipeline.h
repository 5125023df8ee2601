// The order of the stages between parsing and LLVM, for the command, the language server and the
// tests alike.
#pragma once

#include "lower/lower.h"
#include "regions/regions.h"
#include "sema/check.h"

namespace glen::tools {

enum class Stage : uint8_t { Types, Ownership, Regions, Erase, Instantiate, Optimize, Lower };

/// What `--time` calls it.
StringRef nameOf(Stage stage);

class Pipeline {
public:
  struct Options {
    /// If it is set, it is told what each name means.
    sema::Index* index = nullptr;
    /// `regions` then holds the type of each local as text.
    bool spellsOutRegions = false;
    /// A malformed body ends the process with an internal error.
    bool verifies = false;
    lower::Options code;
    std::function<void(Stage)> afterEachStage;
  };

  Pipeline(const sema::Input& input, const Sources& sources, Diagnostics& diagnostics,
           Options options)
      : input_(input), sources_(sources), diagnostics_(diagnostics), options_(std::move(options)) {}

  /// Runs the stages up to `last` that have not run yet, and says whether there is no error. Those
  /// up to `Regions` each report what they can, whatever the others have found. An error stops the
  /// rest.
  bool runThrough(Stage last);

  // What the stages have made so far.
  std::unique_ptr<ir::Program> program;
  regions::RegionTable regions;
  std::unique_ptr<mono::Module> instances;
  std::unique_ptr<lower::Module> lowered;

private:
  void run(Stage stage);

  const sema::Input& input_;
  const Sources& sources_;
  Diagnostics& diagnostics_;
  Options options_;
  uint8_t stagesRun_ = 0;
};

} // namespace glen::tools
