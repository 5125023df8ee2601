// Turns object files into what the user asked for: a file, a running program, a test report or
// a profile.
#pragma once

#include "driver/options.h"
#include "driver/profiler.h"
#include "link/link.h"
#include "tools/test/runner.h"

namespace glen::driver {

class Product {
public:
  /// Refuses an output or an input that cannot serve, before any time goes into compiling.
  /// `tests` runs the tests, if that is the goal.
  Product(const Options& options, const Sources& sources, tools::TestRunner& tests);

  /// Reports the exported functions whose names are taken.
  void checkExports(const mono::Module& module, Diagnostics& diagnostics) const;

  /// Links and puts the output in place, all at once. For `run` this process becomes the program.
  /// An undefined `extern` is reported to `diagnostics`, and nothing is written.
  /// Gives the status for `glen` to exit with, if there are no such errors.
  int deliver(backend::Result code, mono::Module& module, Diagnostics& diagnostics) const;

  /// Absent unless the goal is a profile.
  std::optional<backend::Counting> countingFor(const mono::Module& module) const;

private:
  std::string inLibraryFolder(StringRef name) const;
  std::string runtimeArchive() const;
  void checkOutput(const std::string& file) const;
  link::LinkJob planLink(const mono::Module& module) const;
  std::optional<std::string> linkAll(ArrayRef<link::ObjectFile> objects, const mono::Module& module,
                                     Diagnostics& diagnostics) const;
  void write(StringRef linked, mono::Module& module) const;
  std::vector<std::string> programArguments() const;
  [[noreturn]] void become(const std::string& program) const;

  const Options& options_;
  const Sources& sources_;
  tools::TestRunner& tests_;
  std::string output_;
  std::optional<Profiler> profiler_;
};

} // namespace glen::driver
