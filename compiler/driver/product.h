// Turns an object file into what the user asked for: a file, or a running program.
#pragma once

#include "driver/options.h"

namespace glen::driver {

class Product {
public:
  /// Refuses an output or an input that cannot serve, before any time goes into compiling.
  Product(const Options& options, const std::string& libraryFolder);

  /// Links and puts the output in place, all at once. For `run` this process becomes the program.
  /// An undefined `extern` is reported to `diagnostics`, and nothing is written.
  void deliver(StringRef object, mono::Module& module, Diagnostics& diagnostics);

private:
  void checkExports(const mono::Module& module, Diagnostics& diagnostics) const;
  void checkOutput(const std::string& file) const;
  bool link(StringRef object, const std::string& output, mono::Module& module,
            Diagnostics& diagnostics);
  void write(StringRef object, mono::Module& module, Diagnostics& diagnostics);
  void writeHeader(mono::Module& module);
  void run(StringRef object, mono::Module& module, Diagnostics& diagnostics);

  const Options& options_;
  std::string runtimeArchive_;
  std::string output_;
};

} // namespace glen::driver
