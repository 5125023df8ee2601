// Runs the compiler's stages up to instantiation.
#pragma once

#include "tests/interpreter/options.h"
#include "tests/interpreter/region_rules.h"
#include "tools/pipeline.h"

namespace glen::interpreter {

class FrontEnd {
public:
  /// `options` must outlast this.
  explicit FrontEnd(const Options& options)
      : options_(options), loader_(options.program, sources_, diagnostics_) {}

  /// Says whether the program can run, and prints the errors if not. Throws a `Refusal` for a
  /// mistake outside the source.
  bool compile();

  const Sources& sources() const { return sources_; }
  // These exist once `compile` has succeeded.
  mono::Module& module() { return *stages_->instances; }
  const RegionRules& rules() const { return *rules_; }

private:
  bool runStages();

  const Options& options_;
  Sources sources_;
  Diagnostics diagnostics_;
  sema::Loader loader_;
  std::optional<tools::Pipeline> stages_;
  std::optional<RegionRules> rules_;
};

} // namespace glen::interpreter
