// The command line.
#pragma once

#include "codegen/codegen.h"

#include <stdexcept>

namespace glen::driver {

/// A mistake that is not in the program's source. It is shown as one line.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Command : uint8_t { Run, Build, Check };

/// The points at which `--emit` can stop, in order.
enum class Stage : uint8_t { Ast, Typed, Regions, Erased, Mono, Llvm, LlvmOpt, Asm };

struct Options {
  Command command = Command::Build;
  /// A source file, or a folder of them.
  std::string path;
  /// `.c`, `.o` and `.a` files.
  std::vector<std::string> linkInputs;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryFolders;
  /// Names of import roots, each with its folder.
  std::vector<std::pair<std::string, std::string>> modules;
  std::string output;
  std::vector<std::string> programArguments;
  std::optional<Stage> emit;
  std::string only;
  bool explainsChecks = false;
  bool showsTimes = false;
  bool checksWholeLibrary = false;
  codegen::Options codegen;
};

/// Gives nothing if the arguments only asked for help or the version, which it has then printed.
std::optional<Options> parseOptions(ArrayRef<const char*> arguments);

} // namespace glen::driver
