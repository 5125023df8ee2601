#pragma once

#include "codegen/warm_up.h"
#include "driver/dump.h"
#include "driver/product.h"

#include <chrono>

namespace glen::driver {

/// One run of the stages, as far as the options ask.
class Compilation {
public:
  explicit Compilation(Options options);

  /// Prints the errors and gives the exit status. Throws a `Refusal` for a mistake outside the
  /// source.
  int run();

private:
  // Each of these says whether to go on.
  bool analyze();
  bool instantiate();
  void generate();
  std::vector<codegen::ObjectFile> compile();
  /// Gives nothing if `--emit` has stopped it.
  std::vector<codegen::ObjectFile> compileAndShow();

  /// Whether `--emit` asked for this stage, and it can be shown.
  bool emits(Stage stage) const { return options_.emit == stage && diagnostics_.empty(); }
  /// Reports the time since the last stage, under `--time`.
  void finishStage(StringRef name);
  void showTime(StringRef name, std::chrono::nanoseconds time) const;

  Options options_;
  Sources sources_;
  Diagnostics diagnostics_;
  sema::Loader loader_;
  Dumper dumper_;
  Product product_;
  std::future<void> memory_;
  std::optional<codegen::WarmUp> warmUp_;
  bool hasFailed_ = false;
  std::unique_ptr<ir::Program> program_;
  std::unique_ptr<mono::Module> module_;
  std::optional<codegen::CheckReport> checks_;
  std::unique_ptr<codegen::Backend> backend_;
  std::chrono::steady_clock::time_point stageStart_ = std::chrono::steady_clock::now();
};

} // namespace glen::driver
