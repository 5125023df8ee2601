// The command line.
#pragma once

#include "backend/backend.h"
#include "sema/load/loader.h"
#include "tools/bind/request.h"

namespace glen::driver {

struct Command;

/// What a compilation is for.
enum class Goal : uint8_t { Check, Build, Run, Test, Profile };

/// The points at which `--emit` can stop, in order.
enum class Dump : uint8_t { Ast, Typed, Regions, Erased, Mono, Lowered, Llvm, LlvmOpt, Asm };

struct Options {
  const Command* command = nullptr;
  /// The words after the command's name.
  std::vector<std::string> operands;
  /// The words after `--`.
  std::vector<std::string> programArguments;

  Goal goal = Goal::Build;
  sema::ProgramPaths program;
  /// `.c`, `.o` and `.a` files.
  std::vector<std::string> linkInputs;
  /// The project's manifest and lock, if there is a project.
  std::vector<std::string> projectFiles;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryFolders;
  std::string output;
  /// The file that guides the optimizer, if one does.
  std::string profile;
  std::optional<std::string> testFilter;
  std::optional<Dump> emit;
  std::string only;
  bool explainsChecks = false;
  bool explainsLayout = false;
  bool explainsLoops = false;
  bool deniesWarnings = false;
  bool showsTimes = false;
  bool checksWholeLibrary = false;
  /// `fmt --check`.
  bool onlyChecksFormat = false;
  backend::Options code;
  tools::bind::Request binding;
};

/// Gives nothing if the arguments only asked for help or the version, which it has then printed.
std::optional<Options> parseOptions(ArrayRef<const char*> arguments);

} // namespace glen::driver
