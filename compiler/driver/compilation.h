#pragma once

#include "driver/dump.h"
#include "driver/product.h"
#include "tools/pipeline.h"

#include <chrono>
#include <future>

namespace glen::driver {

/// One run of the stages, as far as the options ask.
class Compilation {
public:
  /// `tests` runs the tests, if that is the goal.
  Compilation(Options options, tools::TestRunner& tests);

  /// Prints the errors and gives the exit status. Throws a `Refusal` for a mistake outside the
  /// source.
  int run();

private:
  // Each of these says whether to go on.
  bool parse();
  bool analyze();
  bool lower();
  int generate();

  /// Does nothing once it has started to.
  void prepareMemoryFor(size_t sourceBytes);
  /// Whether `--emit` asked for this dump, and it can be shown.
  bool emits(Dump dump) const { return options_.emit == dump && diagnostics_.empty(); }
  /// Reports the time since the last stage, under `--time`.
  void finishStage(StringRef name);
  void showTime(StringRef name, std::chrono::nanoseconds time) const;

  Options options_;
  Sources sources_;
  Diagnostics diagnostics_;
  sema::Loader loader_;
  Dumper dumper_;
  Product product_;
  /// What `backend::Options::indexedProfile` shows.
  std::string profile_;
  std::future<void> memory_;
  std::optional<tools::Pipeline> pipeline_;
  std::optional<backend::CheckReport> checks_;
  std::chrono::steady_clock::time_point stageStart_ = std::chrono::steady_clock::now();
};

} // namespace glen::driver
