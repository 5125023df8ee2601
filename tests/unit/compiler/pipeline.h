// The fixture of the compiler's tests: it takes a small program through the stages, one at a time.
#pragma once

#include "sema/load/loader.h"
#include "tools/pipeline.h"

#include <gtest/gtest.h>

namespace glen {

using Strings = std::vector<std::string>;

/// Each error as `LINE: CLASS.name`, in source order.
Strings listErrors(const Diagnostics& diagnostics, const Sources& sources);

/// How many instructions of a function are an `op`.
size_t countOps(const ir::Function& function, ir::Op op);

/// Each step that takes a source runs those before it, and a test takes one such step.
class Pipeline : public testing::Test {
protected:
  Pipeline();
  ~Pipeline() override;

  void checkTypes(StringRef source);
  void checkOwnership(StringRef source);
  void checkRegions(StringRef source);
  /// These two throw if the source has an error before instantiation.
  void instantiate(StringRef source);
  void lowerAll(StringRef source, const lower::Options& options);

  Strings errors() const { return listErrors(diagnostics_, sources_); }

  // These throw if the test's own source has no such thing.
  ir::Function& function(StringRef name);
  ir::Local& local(StringRef functionName, StringRef name);
  mono::Instance& instance(StringRef symbol);

  Sources sources_;
  Diagnostics diagnostics_;
  sema::ProgramPaths paths_;
  sema::Loader loader_;
  sema::Index index_;
  std::optional<tools::Pipeline> stages_;
  // Each is null until its stage has run.
  ir::Program* program_ = nullptr;
  mono::Module* module_ = nullptr;
  lower::Module* lowered_ = nullptr;

private:
  void run(StringRef source, tools::Stage last, const lower::Options& options = {});
};

} // namespace glen
