// Turns an object file into what the user asked for: a file, or a running program.
#pragma once

#include "driver/options.h"

namespace glen::driver {

class Product {
public:
  /// Refuses an output or an input that cannot serve, before any time goes into compiling.
  explicit Product(const Options& options);

  /// Links and puts the output in place, all at once. For `run` this process becomes the program.
  /// An undefined `extern` is reported to `diagnostics`, and nothing is written. Says whether all
  /// went well, which for `test` is that every test passed.
  bool deliver(StringRef object, mono::Module& module, Diagnostics& diagnostics);

private:
  void checkExports(const mono::Module& module, Diagnostics& diagnostics) const;
  void checkOutput(const std::string& file) const;
  bool link(StringRef object, const std::string& output, mono::Module& module,
            Diagnostics& diagnostics);
  void write(StringRef object, mono::Module& module, Diagnostics& diagnostics);
  void writeHeader(mono::Module& module);
  int linkUnnamed(StringRef object, mono::Module& module, Diagnostics& diagnostics);
  [[noreturn]] void become(int program) const;

  const Options& options_;
  std::string runtimeArchive_;
  std::string output_;
};

} // namespace glen::driver
