// What `glen` can be asked to do.
#pragma once

#include "driver/options.h"

namespace glen::driver {

/// The sets of options that commands take.
enum OptionGroup : uint8_t {
  NoOptions = 0,
  /// For whatever loads and checks a program.
  AnalysisOptions = 1,
  /// For whatever generates code.
  CodeOptions = 2,
  OutputOptions = 4,
  FormatOptions = 8,
  ServerOptions = 16,
  NewOptions = 32,
  ProfilerOptions = 64,
  BindOptions = 128,
};

struct Command {
  StringRef name;
  /// How the usage shows what follows the name.
  StringRef operands;
  StringRef summary;
  StringRef example;
  unsigned optionGroups = NoOptions;
  /// Gives the exit status, or throws a `Refusal`.
  int (*run)(Options& options) = nullptr;
};

ArrayRef<Command> allCommands();

} // namespace glen::driver
